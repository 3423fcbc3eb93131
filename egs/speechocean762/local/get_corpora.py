"""Stage 0: takes each corpus's folder, or downloads the corpus if the user has asked for that."""

from pathlib import Path

import click

from clairvoix.data.download import download_archive
from clairvoix.errors import UserError, errors_as_messages
from clairvoix.recipe import progress

_MINI_LIBRISPEECH = ("train-clean-5", "dev-clean-2")  # OpenSLR's resource 31; the rest are in 12.


def download(name: str, mirror: str, work: Path) -> Path:
    folder = work / "corpora" / name
    if name == "speechocean762":
        download_archive(f"{mirror}/101/speechocean762.tar.gz", "speechocean762", folder)
    else:
        for part in progress.read_config(work).corpus.values():
            resource = 31 if part in _MINI_LIBRISPEECH else 12
            download_archive(
                f"{mirror}/{resource}/{part}.tar.gz", f"LibriSpeech/{part}", folder / part
            )
    return folder


@click.command()
@click.argument("work", type=click.Path(path_type=Path))
@click.option("--corpus", "given", type=(str, click.Path(path_type=Path)), multiple=True)
@click.option("--download-from", "mirror")
def main(work: Path, given: list[tuple[str, Path]], mirror: str | None) -> None:
    folders = progress.corpus_folders(work) | dict(given)
    for name in ("librispeech", "speechocean762"):
        if name not in folders:
            if mirror is None:
                raise UserError(f"give --{name} DIR, or --download to fetch it from OpenSLR")
            folders[name] = download(name, mirror.rstrip("/"), work)
    # A wrong folder is refused now, before the work folder remembers it.
    parts = [("librispeech", part) for part in progress.read_config(work).corpus.values()]
    for name, part in [*parts, ("speechocean762", "resource/scores.json")]:
        if not (folders[name] / part).exists():
            raise UserError(f"{folders[name]} has no {part}; check --{name}")
    progress.remember_corpora(work, folders)


if __name__ == "__main__":
    with errors_as_messages():
        main()
