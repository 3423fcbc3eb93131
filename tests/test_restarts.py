"""Running a recipe again: what is kept, what is redone, and what is refused."""

import fcntl
import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from helpers import ROOT, run_script, run_tiny_recipe

RESULTS = ("results/utterances.jsonl", "results/speakers.csv", "model/classifier.safetensors")


def times(work, pattern):
    return {path.name: path.stat().st_mtime_ns for path in work.glob(pattern)}


def with_settings(folder, settings):
    (folder / "other.yaml").write_text((ROOT / "conf/tiny.yaml").read_text() + settings)
    return ("--config", folder / "other.yaml")


def test_a_rerun_redoes_only_the_missing_shard(tiny, work_copy):
    (work_copy / "exp/alignments/reference.1.jsonl").unlink()
    assert "stage 5 is missing" in run_tiny_recipe(work_copy, "--stage", 9).stderr
    run = run_tiny_recipe(work_copy, "--stage", 2, "--stop-stage", 11, "--nj", 1)
    assert run.stdout.count("Up to date.") == 9, run.stdout + run.stderr
    before, after = (times(work, "exp/alignments/*") for work in (tiny.work, work_copy))
    assert [name for name in before if before[name] != after[name]] == ["reference.1.jsonl"]


def test_a_changed_setting_redoes_what_depends_on_it_and_spares_other_files(work_copy, tmp_path):
    options = ("--work-dir", work_copy, *with_settings(tmp_path, "grammar: {skip: 3}\n"))
    run = run_script("run.sh", *options, "--stage", 9)
    assert "stage 5 is stale, since these have changed: the setting 'grammar'" in run.stderr
    (work_copy / "exp/alignments/my notes.jsonl").write_text("mine")
    run = run_script("run.sh", *options, "--stage", 2, "--stop-stage", 5)
    assert run.stdout.count("Up to date.") == 3, run.stdout + run.stderr
    assert (work_copy / "exp/alignments/my notes.jsonl").read_text() == "mine"
    run = run_script("run.sh", *options, "--stage", 9)
    assert "stage 6 is stale, since these have changed: exp/alignments/*.jsonl" in run.stderr


def test_changed_audio_is_noticed(tiny, tmp_path):
    bref, c2si = (
        shutil.copytree(tiny.work / "corpora" / n, tmp_path / n) for n in ("bref", "c2si")
    )
    options = (tmp_path / "work", "--bref", bref, "--c2si", c2si)
    assert run_tiny_recipe(*options, "--stop-stage", 1).returncode == 0
    shutil.copyfile(bref / "S00/S000002.sph", bref / "S00/S000001.sph")
    run = run_tiny_recipe(*options, "--stage", 2)
    assert "stage 1 is stale, since these have changed: the corpora" in run.stderr


@pytest.mark.parametrize(("lock", "mode"), [(".lock", "LOCK_EX"), ("progress/.lock", "LOCK_SH")])
def test_a_second_run_is_refused_while_a_run_or_its_jobs_go_on(work_copy, lock, mode):
    with (work_copy / lock).open("a+") as file:
        fcntl.flock(file, getattr(fcntl, mode))
        run = run_tiny_recipe(work_copy, "--stage", 12)
    assert run.returncode != 0
    assert "another run" in run.stderr


def test_a_killed_run_resumes_to_the_same_results_with_another_number_of_jobs(tiny, work_copy):
    for stage in range(7, 12):
        (work_copy / f"progress/{stage}.json").unlink()
    command = [ROOT / "run.sh", "--config", "conf/tiny.yaml", "--work-dir", work_copy]
    for awaited in ("exp/checkpoints/classifier.safetensors", "exp/scoring/member.0.safetensors"):
        (work_copy / awaited).unlink()
        run = subprocess.Popen(
            [*command, "--stage", "7"],
            cwd=ROOT,
            env=os.environ | {"CLAIRVOIX_ENV": sys.prefix},
            start_new_session=True,
        )
        while run.poll() is None and not (work_copy / awaited).exists():
            time.sleep(0.02)
        os.killpg(run.pid, signal.SIGKILL)
        assert run.wait() == -signal.SIGKILL
        for lock in (".lock", "progress/.lock"):  # They are free once every process has died.
            with (work_copy / lock).open("a+") as file:
                fcntl.flock(file, fcntl.LOCK_EX)
    trained = times(work_copy, "exp/scoring/member.0.*")
    run = run_tiny_recipe(work_copy, "--stage", 7, "--nj", 1)
    assert run.returncode == 0, run.stderr
    assert times(work_copy, "exp/scoring/member.0.*") == trained
    for name in RESULTS:
        assert (work_copy / name).read_bytes() == (tiny.work / name).read_bytes(), name


def test_two_processes_train_one_classifier(tiny, work_copy):
    run = run_tiny_recipe(work_copy, "--stage", 7, "--stop-stage", 7, "--fresh", "--ngpu", 2)
    assert run.returncode == 0, run.stderr
    assert (work_copy / "log/train-classifier.log").read_text().count("epoch 1 of") == 2
    alone, spread = (
        json.loads((work / "exp/classifier/reference.json").read_text())["balanced_accuracy"]
        for work in (tiny.work, work_copy)
    )
    assert spread != alone
    assert spread == pytest.approx(alone, abs=0.05)


def test_an_initial_model_keeps_what_is_not_trained(tiny, work_copy):
    options = ("--init-model", tiny.model, "--train", "scorer", "--stage", 2, "--stop-stage", 8)
    run = run_tiny_recipe(work_copy, *options)
    assert run.returncode == 0, run.stderr
    assert "epoch" not in (work_copy / "log/train-classifier.log").read_text()
    for name in ("aligner.safetensors", "classifier.safetensors", "detectors.json"):
        assert (work_copy / "exp/model" / name).read_bytes() == (tiny.model / name).read_bytes()
