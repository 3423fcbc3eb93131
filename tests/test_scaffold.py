"""`clairvoix new-recipe`, from the checkout and from an installed package."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import numpy as np
import pytest
import soundfile
from helpers import ROOT, read_lines

NOT_OURS = {"PYTHONPATH", "CLAIRVOIX_ENV"}


def run(*command, cwd, **variables):
    environment = {k: v for k, v in os.environ.items() if k not in NOT_OURS} | variables
    return subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True
    )


def succeed(*command, cwd):
    done = run(*command, cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def fill_tables(recipe, healthy, assessed, text):
    noise = np.random.default_rng(0).normal(0, 0.1, 16_000)
    for name, speakers in {"healthy": healthy, "assessed": assessed}.items():
        rows = [f"{name}{n}.wav;{speaker};{text};7,5\n" for n, speaker in enumerate(speakers)]
        (recipe / f"data/{name}.csv").write_text("".join(["File;Speaker;Text;Grade\n", *rows]))
        for row in rows:
            soundfile.write(recipe / "data" / row.split(";")[0], noise, 16_000)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The checkout's files as they are now, committed or not, without any build's leftovers."""
    copy = tmp_path_factory.mktemp("repository")
    names = succeed("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).split("\0")
    for name in (name for name in names if (ROOT / name).is_file()):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "test"]):
        succeed("git", *author, "-c", "core.compression=0", *command, cwd=copy)
    return copy


def install(source, folder):
    """An environment with only this package of its own; it borrows the tests' dependencies."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": str(folder)}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    options = ("--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed")
    succeed(
        folder / "bin/python", "-m", "pip", "install", *options, "--no-compile", source, cwd=folder
    )
    return folder / "bin/clairvoix"


def build_wheel(repository, folder):
    """By way of a source distribution, as a release is built."""
    code = f"from setuptools import build_meta; print(build_meta.build_sdist({str(folder)!r}))"
    archive = succeed(sys.executable, "-c", code, cwd=repository).split()[-1]
    options = ("--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir")
    succeed(sys.executable, "-m", "pip", "wheel", *options, archive, cwd=folder)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_assesses_and_runs_a_new_recipe(repository, tmp_path, source):
    pytest.importorskip("setuptools", "70.1", "it must build a wheel without downloading anything")
    built = build_wheel(repository, tmp_path) if source == "wheel" else f"git+file://{repository}"
    command = install(built, tmp_path / "env")
    assert succeed(command, "new-recipe", "--toolkit", cwd=tmp_path).startswith(str(tmp_path))
    succeed(command, "new-recipe", "my corpus", cwd=tmp_path)
    recipe = tmp_path / "my corpus"
    fill_tables(recipe, ["a", "b"], ["c"], "Please call Stella")
    succeed(recipe / "run.sh", "--stop-stage", 2, cwd=tmp_path)
    assert "stella S T EH L AH" in (recipe / "work/data/lang/lexicon.txt").read_text()
    succeed(command, "assess", recipe / "data/assessed.csv", "out", cwd=tmp_path)
    (line,) = read_lines(tmp_path / "out").values()
    assert (line["speaker"], line["status"]) == ("c", "rejected")  # It is noise.
    assert (tmp_path / "out/report.html").exists()


def test_a_recipe_takes_its_own_language_ratings_and_launcher(clairvoix, tmp_path):
    recipe = tmp_path / "italian"
    made = clairvoix("new-recipe", recipe, "--language", ROOT / "docs/tutorial/italian.yaml")
    assert made.status == 0
    fill_tables(recipe, ["a", "b", "c"], ["c", "d"], "Il gatto")
    with (recipe / "conf/recipe.yaml").open("a") as config:
        config.write("  overall: {grade: {low: 0, high: 10}}\n")
    (recipe / "cmd.sh").write_text("job_cmd='utils/run.py --num-threads 3'\n")
    with (recipe / "local/import_corpora.py").open("a") as script:
        script.write("import os\nprint('>> threads', os.environ['OMP_NUM_THREADS'])\n")
    done = run("./run.sh", "--stop-stage", 2, cwd=recipe, PYTHONPATH=str(ROOT / "src"))
    assert done.returncode == 0, done.stderr
    assert "threads 3" in done.stdout
    assert "gatto g a tt o" in (recipe / "work/data/lang/lexicon.txt").read_text()
    ratings = json.loads((recipe / "work/data/ratings.json").read_text())
    assert [rating["overall"] for rating in ratings.values()] == [{"grade": 7.5}] * 2
    problems = (recipe / "work/data/problems.txt").read_text()
    assert "speaker c is in both tables" in problems
    assert "healthy.csv has columns that the config gives no use: grade" in problems
    assert done.stdout.count("healthy.csv (1 recording,") == 2


def test_all_healthy_speakers_are_the_reference_of_a_kept_network(clairvoix, tmp_path):
    clairvoix("new-recipe", tmp_path)
    fill_tables(tmp_path, ["a", "b"], ["c"], "Hello")
    options = ("--init-model", "english", "--train", "reference", "--stop-stage", 1)
    done = run("./run.sh", *options, cwd=tmp_path, PYTHONPATH=str(ROOT / "src"))
    assert "reference: healthy.csv (2 recordings, 2 speakers" in done.stdout, done.stderr
    assert "train:" not in done.stdout


def test_it_overwrites_nothing(clairvoix, tmp_path):
    (tmp_path / "cmd.sh").write_text("mine")
    refusal = clairvoix("new-recipe", tmp_path)
    assert (refusal.status, "already holds cmd.sh" in refusal.err) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_unknown_language_makes_no_folder(clairvoix, tmp_path):
    refusal = clairvoix("new-recipe", tmp_path / "new", "--language", "fra")
    assert "did you mean 'fr'" in refusal.err
    assert not (tmp_path / "new").exists()
