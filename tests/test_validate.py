"""`clairvoix validate` lists all of a corpus's problems at once."""

import itertools

import numpy as np
import pytest
from spoken import RATE, SAMPLES, TEXT, write


@pytest.fixture
def record():
    """Writes recordings that all differ in their sound."""
    gains = itertools.count(1)
    return lambda path, text=TEXT: write(path, SAMPLES[:RATE] / next(gains), text=text)


def assert_listed(run, causes):
    """One line for each cause, and no other."""
    *lines, summary = run.out.splitlines()
    assert (run.status, len(lines)) == (1, len(causes)), run.out + run.err
    assert summary.endswith(f"Problems: {len(causes)}.")
    for cause in causes:
        assert sum(cause in line for line in lines) == 1, (cause, run.out)


def test_a_sound_corpus_has_no_problem(clairvoix, record, tmp_path):
    for name in ("anna/1.wav", "anna/2.flac", "bo/1.wav"):
        record(tmp_path / name)
    (tmp_path / "README.txt").write_text("Notes.")
    (tmp_path / "r.csv").write_text("Speaker;Total\nanna;7,5\nbo;0\n")
    before = set(tmp_path.rglob("*"))
    run = clairvoix("validate", tmp_path, "--ratings", tmp_path / "r.csv")
    assert (run.status, run.out) == (0, "Recordings: 3. Speakers: 2. Problems: 0.\n")
    assert set(tmp_path.rglob("*")) == before


def test_every_problem_of_a_folder_is_listed(clairvoix, record, tmp_path):
    good = record(tmp_path / "a.wav")
    record(tmp_path / "a.ogg")
    record(tmp_path / "copy.wav").write_bytes(good.read_bytes())
    cut = record(tmp_path / "cut.flac", "please{P QQ}")
    cut.write_bytes(cut.read_bytes()[:-200])
    record(tmp_path / "empty.wav", None).write_bytes(b"")
    record(tmp_path / "gone.wav").unlink()
    write(tmp_path / "mute.wav", np.zeros(RATE), text=TEXT)
    causes = [
        "a.wav is a duplicate: it has the name of",
        "copy.wav is a duplicate: it has the same sound as a-2",
        "cut.flac is cut off",
        "'QQ'",
        "empty.wav has no prompt",
        "empty.wav is not readable",
        "gone.txt is a prompt without a recording",
        "mute.wav is silent",
    ]
    assert_listed(clairvoix("validate", tmp_path), causes)


@pytest.mark.parametrize(("key", "ending"), [("id", ""), ("file", ".wav"), ("speaker", "")])
def test_ratings_are_checked_against_recordings_and_scales(
    clairvoix, record, tmp_path, key, ending
):
    for name in ("01", "02", "03", "04", "05"):
        record(tmp_path / f"{name}.wav")
    rows = [("01", "11"), ("02", ""), ("3", "5"), ("04", "good"), ("05", "1"), ("05", "2")]
    table = f"{key},total\n" + "".join(f"{name}{ending},{value}\n" for name, value in rows)
    (tmp_path / "r.csv").write_text(table)
    causes = [
        "row 2: total rating 11 is outside 0 to 10",
        f"row 4: no recording has the {key} '3{ending}'",
        "row 5: total is 'good', not a number",
        "row 7 is a duplicate of",
        *(f"{name}.wav has no rating" for name in ("02", "03", "04")),
    ]
    assert_listed(clairvoix("validate", tmp_path, "--ratings", tmp_path / "r.csv"), causes)


def test_a_new_corpus_needs_no_model(clairvoix, record, tmp_path):
    record(tmp_path / "a.wav")
    rows = "file,speaker,text,grade\na.wav,anna,mot{mm oo},4\nb.wav,anna,Bonjour.,\n"
    (tmp_path / "list.csv").write_text(rows)
    (tmp_path / "c.yaml").write_text("language: fr\nratings: {overall: {grade: {low: 0, high: 3}}}")
    run = clairvoix("validate", tmp_path / "list.csv", "--config", tmp_path / "c.yaml")
    assert_listed(run, ["grade rating 4 is outside 0 to 3", "b.wav does not exist"])
    run = clairvoix("validate", tmp_path / "a.wav", "--ratings", tmp_path / "list.csv")
    assert_listed(run, ["give the scales with --config", "no recording has the file 'b.wav'"])


def test_a_recipes_tables_are_read_by_its_settings(clairvoix, record, tmp_path):
    record(tmp_path / "a.wav")
    (tmp_path / "rated.csv").write_text("sound,speaker,grade\na.wav,anna,4\nb.wav,bo,1\n")
    (tmp_path / "conf").mkdir()
    (tmp_path / "conf/recipe.yaml").write_text(
        "language: en\n"
        "ratings: {overall: {grade: {low: 0, high: 3}}}\n"
        "corpus:\n"
        "  healthy: {table: absent.csv}\n"
        "  assessed: {table: rated.csv, columns: {file: sound}, defaults: {text: Hello.}}\n"
    )
    causes = ["absent.csv", "grade rating 4 is outside", "b.wav does not exist"]
    assert_listed(clairvoix("validate", tmp_path), causes)
    assert clairvoix("validate", tmp_path, "--text", TEXT).status == 2


def test_a_command_is_named_and_not_run(clairvoix, tmp_path):
    (tmp_path / "wav.scp").write_text(f"a touch '{tmp_path}/ran' |\n")
    assert_listed(clairvoix("validate", tmp_path, "--text", TEXT), ["--allow-commands"])
    assert not (tmp_path / "ran").exists()
