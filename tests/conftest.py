import json
import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import hypothesis
import pytest
import soundfile
from helpers import run_tiny_recipe

from clairvoix.cli.main import main

hypothesis.settings.register_profile(
    "quick", derandomize=True, max_examples=40, deadline=None, database=None
)
hypothesis.settings.load_profile("quick")


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The French recipe, run once on the fewest stand-ins. Tests must not change its folder."""
    work = tmp_path_factory.mktemp("recipe") / "my work"
    run = run_tiny_recipe(work)
    assert run.returncode == 0, run.stdout + run.stderr
    truth = json.loads((work / "corpora/truth.json").read_text())
    return SimpleNamespace(work=work, model=work / "model", printed=run.stdout, truth=truth)


@pytest.fixture
def work_copy(tiny, tmp_path):
    """A copy of the finished work folder, which still reads the original's corpora."""
    return shutil.copytree(tiny.work, tmp_path / "copy", ignore=shutil.ignore_patterns("corpora"))


@pytest.fixture(scope="session")
def sentence(tiny):
    """A healthy synthetic reading of one French sentence."""
    path = tiny.work / "corpora/bref/S00/S000001.sph"
    samples, rate = soundfile.read(path)
    return SimpleNamespace(
        path=path, samples=samples, rate=rate, text=path.with_suffix(".txt").read_text()
    )


@pytest.fixture
def clairvoix(monkeypatch, capsys):
    """The command, in this process to spare each test torch's import."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["clairvoix", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=printed.out, err=printed.err)

    return run


@pytest.fixture
def french(clairvoix, tiny):
    return lambda *arguments: clairvoix(*arguments, "--model", tiny.model)


def _folder_from(variable, holding):
    if variable not in os.environ:
        pytest.skip(f"set {variable} to a folder that holds {holding}")
    return Path(os.environ[variable])


@pytest.fixture
def corpora():
    return _folder_from("CLAIRVOIX_CORPORA", "LibriSpeech and speechocean762")


@pytest.fixture
def thesis_data():
    return _folder_from("CLAIRVOIX_THESIS_DATA", "bref_detectors.csv and chevre.lbl")
