from clairvoix.cli.main import main

main()
