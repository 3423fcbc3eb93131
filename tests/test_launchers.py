"""The launchers, here and on the one-node Slurm of utils/start_slurm.sh."""

import os
import signal
import subprocess
import sys
import time

import pytest
from helpers import ROOT, run_script, run_tiny_recipe

LOCAL, SLURM = "utils/run.py", "utils/slurm.py"
# Writes its process id to a file, and then waits to be stopped.
SLEEPER = ("sh", "-c", 'echo $$ >"$0.new" && mv "$0.new" "$0" && exec sleep 300')


def ask(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


@pytest.fixture(scope="session")
def slurm():
    # Never a real cluster: its nodes would not see the tests' folders.
    ours = "SLURM_CONF" in os.environ and "= clairvoix\n" in ask("scontrol", "show", "config")
    if not ours:
        pytest.skip("no test Slurm answers: run utils/start_slurm.sh DIR, and export SLURM_CONF")


@pytest.fixture(params=[LOCAL, SLURM])
def launcher(request):
    if request.param == SLURM:
        request.getfixturevalue("slurm")
    return request.param


@pytest.fixture
def start():
    """Starts a launcher in the background, and stops it after the test."""
    started = []

    def run(launcher, *arguments):
        started.append(
            subprocess.Popen(
                [ROOT / launcher, *map(str, arguments)],
                stderr=subprocess.PIPE,
                text=True,
                # A shell has its background jobs, which may include pytest, ignore Ctrl-C.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        )
        return started[-1]

    yield run
    for process in started:
        process.terminate()
        process.communicate()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(pid_file):
    state = ask("ps", "-o", "stat=", "-p", pid_file.read_text().strip()).strip()
    return state != "" and not state.startswith("Z")


@pytest.mark.parametrize("name", ["it's $(touch ran) %j; `touch ran`", "back\\slash\r\nline"])
def test_each_job_has_a_log_and_no_shell_reads_a_path_or_an_id(launcher, tmp_path, name):
    (folder := tmp_path / name).mkdir()
    words = ["JOB;$HOME", '"|touch ran', "", "*", name]
    program = (sys.executable, "-c", "import os, sys; print([os.getcwd(), *sys.argv[1:]])")
    run = run_script(launcher, "JOB=2:3", "--mem=1G", "x.JOB.log", *program, *words, cwd=folder)
    assert run.returncode == 0, run.stderr
    for job in (2, 3):
        first, _, _, printed, last = (
            (folder / f"x.{job}.log").read_bytes().decode().split("\n")[:-1]
        )
        assert first.startswith(f"# {sys.executable} -c ")
        assert printed == str([str(folder), f"{job};$HOME", *words[1:]])
        assert last.startswith("# Ended (code 0) at ")
    assert sorted(os.listdir(folder)) == ["x.2.log", "x.3.log"]


def test_a_failed_job_shows_the_end_of_its_log_and_the_others_finish(launcher, tmp_path):
    command = ("sh", "-c", "echo trouble JOB with $OMP_NUM_THREADS threads; test JOB != 2")
    run = run_script(launcher, "--num-threads", 2, "JOB=1:3", tmp_path / "JOB.log", *command)
    assert run.returncode == 1
    assert "1 of 3 jobs failed" in run.stderr
    assert "trouble 2 with 2 threads" in run.stderr
    assert "Ended (code 0)" in (tmp_path / "3.log").read_text()


def test_a_job_that_the_kernel_kills_fails_and_says_so(launcher, tmp_path):
    run = run_script(launcher, tmp_path / "x.log", "sh", "-c", "kill -9 $$")
    assert run.returncode == 1
    assert "out of memory" in run.stderr
    assert "code 137; signal 9" in run.stderr


def test_no_more_jobs_run_at_once_than_allowed(launcher, tmp_path):
    alone = ("sh", "-c", "mkdir busy && sleep 0.3 && rmdir busy")
    run = run_script(launcher, "--max-jobs-run", 1, "JOB=1:2", "JOB.log", *alone, cwd=tmp_path)
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_stopping_the_launcher_stops_its_jobs(launcher, start, tmp_path, number):
    array = ("--max-jobs-run", 1, "JOB=1:2", tmp_path / "JOB.log")
    process = start(launcher, *array, *SLEEPER, tmp_path / "pid.JOB")
    wait_until((tmp_path / "pid.1").exists)
    assert is_alive(tmp_path / "pid.1")
    process.send_signal(number)
    assert (process.wait(120), process.stderr.read()) == (-number, "")
    wait_until(lambda: not is_alive(tmp_path / "pid.1"))
    if launcher == SLURM:
        wait_until(lambda: not ask("squeue", "--noheader"))
    assert not (tmp_path / "pid.2").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([LOCAL, "JOB=1:2", "one.log", "true"], "put JOB in its name"),
        ([LOCAL, "JOB=2:1", "JOB.log", "true"], "at least one job"),
        ([LOCAL, "--max-jobs-run", "0", "x.log", "true"], "whole number from 1"),
        ([SLURM, "--memory", "2G", "x.log", "true"], "no line 'option memory=*'"),
        ([SLURM, "--config", "none.conf", "x.log", "true"], "none.conf"),
    ],
)
def test_a_wrong_command_line_starts_nothing(tmp_path, arguments, message):
    run = run_script(*arguments, cwd=tmp_path)
    assert (run.returncode, os.listdir(tmp_path)) == (2, [])
    assert message in run.stderr


def test_the_queue_config_turns_options_into_those_of_sbatch(slurm, tmp_path):
    (tmp_path / "own.conf").write_bytes(
        b"command sbatch --export=PATH  # As in Kaldi's.\r\n\r\n"
        b"default mem=300M\r\noption mem=* --mem $0\r\n"
        b"option size=* --cpus-per-task $0\r\noption size=big --cpus-per-task 2\r\n"
    )
    show = "echo $SLURM_MEM_PER_NODE $SLURM_CPUS_PER_TASK $CLAIRVOIX_ENV; squeue -ho %l"
    options = ("--config", "own.conf", "--size", "big", "-t", "7")
    run = run_script(SLURM, *options, "x.log", "sh", "-c", show, cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    assert f"\n300 2 {sys.prefix}\n7:00\n" in (tmp_path / "x.log").read_text()


def test_what_sbatch_refuses_is_explained(slurm, tmp_path):
    run = run_script(SLURM, "-p", "nowhere", tmp_path / "x.log", "true")
    assert run.returncode == 2
    assert "invalid partition" in run.stderr


def test_cancelled_tasks_fail_even_beside_the_logs_of_an_earlier_run(slurm, start, tmp_path):
    array = ("--max-jobs-run", 1, "JOB=1:2", tmp_path / "JOB.log")
    assert run_script(LOCAL, *array, "true").returncode == 0
    process = start(SLURM, *array, *SLEEPER, tmp_path / "pid.JOB")
    wait_until((tmp_path / "pid.1").exists)
    ask("scancel", ask("squeue", "--noheader", "--format=%F").split()[0])
    assert process.wait(120) == 1
    printed = process.stderr.read()
    assert "2 of 2 jobs failed" in printed
    assert "_1 is CANCELLED" in printed


def test_a_worker_that_slurm_kills_for_memory_fails_and_says_so(slurm, tmp_path):
    greedy = "import time; held = b'x' * 300_000_000 * (JOB - 1); time.sleep(100 * (JOB - 1))"
    array = ("--mem", "100M", "JOB=1:2", tmp_path / "100% JOB.log")
    run = run_script(SLURM, *array, sys.executable, "-c", greedy)
    assert run.returncode == 1
    assert "1 of 2 jobs failed" in run.stderr
    assert "memory limit" in run.stderr


def test_a_rerun_ends_the_tasks_of_a_killed_launcher(slurm, start, tmp_path):
    process = start(SLURM, tmp_path / "x.log", *SLEEPER, tmp_path / "pid")
    wait_until((tmp_path / "pid").exists)
    process.kill()
    process.wait()
    assert is_alive(tmp_path / "pid")
    assert run_script(SLURM, tmp_path / "x.log", "true").returncode == 0
    assert not is_alive(tmp_path / "pid")


@pytest.mark.parametrize("script", ["run.sh", "egs/speechocean762/run.sh"])
def test_a_recipe_finds_its_files_under_sbatch(slurm, tmp_path, script):
    sbatch = ["sbatch", "--output=said", ROOT / script, "--work-dir", "/a/run.sh b", "--help"]
    subprocess.run(sbatch, cwd=tmp_path, check=True)
    wait_until(lambda: not ask("squeue", "--noheader"))
    assert (tmp_path / "said").read_text() == run_script(script, "--help").stdout


def launch_through_a_shell(folder, log, *command):
    """As Kaldi's queue launchers do: the words go to a shell, in a bare environment."""
    own = folder / "queue.pl"
    own.write_text('#!/bin/sh\nlog=$1\nshift\nenv -i PATH=/usr/bin:/bin sh -c "$* >$log"\n')
    own.chmod(0o755)
    script = f'. "{ROOT}/path.sh"; . "{ROOT}/utils/launch.sh"; launch ./queue.pl "$@"'
    return subprocess.run(
        ["bash", "-c", script, "-", log, *command],
        cwd=folder,
        env=os.environ | {"CLAIRVOIX_ENV": sys.prefix},
        capture_output=True,
        text=True,
    )


def test_a_users_launcher_gets_our_python(tmp_path):
    (tmp_path / "été.py").write_text("import sys; print('>>', sys.prefix)")
    run = launch_through_a_shell(tmp_path, "x.log", "python", "été.py")
    assert run.stdout == f"  {sys.prefix}\n"


@pytest.mark.parametrize("word", ["my work", "$(touch${IFS}ran)", "l'été", "a;b", "[ab]"])
def test_a_users_launcher_is_given_no_path_that_its_shell_would_read(tmp_path, word):
    for words in ((word, "true"), ("x.log", "echo", word)):
        run = launch_through_a_shell(tmp_path, *words)
        assert (run.returncode, os.listdir(tmp_path)) == (2, ["queue.pl"])
        assert word in run.stderr


def test_the_test_slurm_leaves_a_folder_of_other_files_alone(tmp_path):
    (tmp_path / "slurm.conf").write_text("mine")
    assert run_script("utils/start_slurm.sh", tmp_path).returncode == 2
    assert (tmp_path / "slurm.conf").read_text() == "mine"


def test_the_recipe_gives_the_same_results_on_slurm(slurm, tiny, tmp_path):
    work = tmp_path / tiny.work.name
    run = run_tiny_recipe(work, "--cmd", SLURM)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "clairvoix-" in ask("squeue", "--states=completed", "--format=%j")
    weights = [f"model/{path.name}" for path in tiny.model.glob("*.safetensors")]
    assert weights
    for name in ("results/utterances.jsonl", "results/speakers.csv", *weights):
        there = (work / name).read_bytes().replace(bytes(work), bytes(tiny.work))
        assert there == (tiny.work / name).read_bytes(), name
