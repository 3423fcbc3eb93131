"""The French recipe through every stage, on synthetic stand-ins."""

import importlib.util
import json
import shutil

import pytest
from helpers import miscues, read_lines, read_rows, run_script, run_tiny_recipe

import clairvoix as library
from clairvoix.recipe.work import Work

PASSAGES = 19  # Two in each of C2SI's nine sessions, and one in SpeeCOMco.


def passage_lines(work):
    return {name: line for name, line in read_lines(work / "results").items() if "-L0" in name}


def passage_rows(folder):
    return [row for row in read_rows(folder / "speakers.csv") if row["task"] == "L"]


def test_it_prints_a_table_marked_synthetic_and_where_the_outputs_are(tiny):
    assert "| Synthetic speech |" in tiny.printed
    assert str(tiny.work / "RESULTS.md") in tiny.printed
    assert (tiny.work / "RESULTS.md").read_text().startswith("# Results (synthetic speech)")


def test_the_classifier_learns(tiny):
    figures = json.loads((tiny.work / "exp/classifier/reference.json").read_text())
    assert figures["balanced_accuracy"] > 0.7


def test_k2_searches_wherever_it_is_installed(tiny):
    engine = "K2Engine" if importlib.util.find_spec("k2") else "KaldiEngine"
    assert engine in (tiny.work / "log/align.1.log").read_text()


def test_both_engines_give_the_same_alignments(tiny, tmp_path):
    pytest.importorskip("k2")
    readings = []
    for engine in ("k2", "kaldi"):
        (tmp_path / "engine.yaml").write_text(f"search: {{engine: {engine}}}")
        model = library.load_model(tiny.model, tmp_path / "engine.yaml")
        aligned = library.align(tiny.work / "data/cuts/rated.1.jsonl.gz", model=model).utterances
        readings.append([result for result in aligned if result.utterance.task == "L"])
    assert len(readings[0]) == PASSAGES
    for a, b in zip(*readings, strict=True):
        assert a.measures["path_misfit"] == pytest.approx(b.measures["path_misfit"], abs=1e-3)
        assert [(w.position, w.miscue) for w in a.reading.words] == [
            (w.position, w.miscue) for w in b.reading.words
        ]
        # Paths of equal cost may put a boundary on either side of a frame.
        assert [w.start for w in a.reading.kept] == pytest.approx(
            [w.start for w in b.reading.kept], abs=0.011
        )


def test_every_patient_is_accepted_with_their_words_still_scored(tiny):
    lines = passage_lines(tiny.work).values()
    assert [line["status"] for line in lines] == ["accepted"] * PASSAGES
    for line in lines:
        assert len(line["skipped"]) < 0.1 * sum(word["kept"] for word in line["words"])


def test_planted_repetitions_and_skips_are_found(tiny):
    lines = read_lines(tiny.work / "results")
    found = [
        (planted["kind"], planted["word"]) in miscues(lines[f"SYN-{int(speaker):06}-01-{item}"])
        for speaker, truth in tiny.truth.items()
        for item, own in truth["miscues"].items()
        for planted in own
        if planted["kind"] in ("repetition", "skip")
    ]
    assert len(found) >= 5
    # The tiny aligner is weak and differs between machines; benchmarks/miscues.py measures recall.
    assert sum(found) >= 0.4 * len(found)


def test_the_most_impaired_patient_has_a_lower_accuracy_than_any_control(tiny):
    sessions = {truth["speaker"]: truth["sessions"] for truth in tiny.truth.values()}
    by_grade = [
        (sessions[row["speaker"]][row["session"]]["grade"], float(row["balanced_accuracy"]))
        for row in passage_rows(tiny.work / "results")
    ]
    assert max(by_grade)[1] < min(accuracy for grade, accuracy in by_grade if grade == 0)


def test_a_moved_model_gives_the_recipes_results(tiny, tmp_path):
    model = shutil.copytree(tiny.model, tmp_path / "elsewhere")
    assert str(tiny.work) not in (model / "model.json").read_text()
    library.assess(tiny.work / "data/cuts/rated.1.jsonl.gz", tmp_path / "out", model=model)
    ours, recipes = map(passage_rows, (tmp_path / "out", tiny.work / "results"))
    for column in ("anps", "deviation", "structure_distance"):
        assert [float(row[column]) for row in ours] == pytest.approx(
            [float(row[column]) for row in recipes], abs=1e-3
        )
    ours, recipes = read_lines(tmp_path / "out"), read_lines(tiny.work / "results")
    tested = [name for name in held_out(tiny.work) if "-L0" in name]
    assert any(recipes[name]["scores"] for name in tested)
    for name in tested:
        assert ours[name]["scores"] == pytest.approx(recipes[name]["scores"], abs=0.01)


def held_out(work):
    return [u.id for u in Work(work).utterances("rated.1") if u.held_out]


def rerun_with_ratings(work, change):
    path = work / "data/ratings.json"
    ratings = json.loads(path.read_text())
    change(ratings)
    path.write_text(json.dumps(ratings))
    run = run_tiny_recipe(work, "--stage", 2)
    assert run.returncode == 0, run.stderr


def test_a_speakers_own_rating_does_not_reach_their_score(tiny, work_copy):
    def reverse(ratings):
        for name in (name for name in ratings if "-005000-" in name):
            ratings[name]["overall"]["severity"] = 10 - ratings[name]["overall"]["severity"]

    rerun_with_ratings(work_copy, reverse)
    before, after = (read_lines(work / "results") for work in (tiny.work, work_copy))
    for key in ("scores", "intervals"):
        assert after["SYN-005000-01-L01"][key] == before["SYN-005000-01-L01"][key]
    assert any(after[name]["scores"] != before[name]["scores"] for name in before)


def test_the_model_is_the_same_without_the_test_sets_ratings(tiny, work_copy):
    def delete(ratings):
        assert all(ratings.pop(name)["overall"] for name in held_out(work_copy))

    rerun_with_ratings(work_copy, delete)
    assert (work_copy / "exp/model/predictor.safetensors").stat().st_mtime > (
        tiny.work / "RESULTS.md"
    ).stat().st_mtime
    for path in tiny.model.iterdir():
        assert (work_copy / "model" / path.name).read_bytes() == path.read_bytes(), path.name


def test_own_alignments_enter_at_stage_7(tiny, work_copy, tmp_path):
    own = tmp_path / "own"
    for name in ("train.1", "reference.1", "rated.1"):
        library.align(tiny.work / f"data/cuts/{name}.jsonl.gz", own / name, model=tiny.model)
    (own / "rated.1/textgrids/SYN-005000-01-L01.TextGrid").unlink()
    for stage in (4, 5, 6):
        (work_copy / f"progress/{stage}.json").unlink()
    run = run_tiny_recipe(work_copy, "--stage", 7, "--alignments", own)
    assert run.returncode == 0, run.stderr
    lines = passage_lines(work_copy)
    assert "has no alignment" in lines.pop("SYN-005000-01-L01")["reasons"][0]
    assert all(line["status"] == "accepted" and line["scores"] for line in lines.values())
    assert not (work_copy / "model/aligner.safetensors").exists()


def test_the_users_verdicts_train_the_validator(work_copy):
    shard, path = work_copy / "exp/alignments/rated.1.jsonl", work_copy / "data/ratings.json"
    template = next(r for r in map(json.loads, shard.read_text().splitlines()) if r["measures"])
    results, ratings = [], {}
    for number in range(24):
        measures = template["measures"] | {"repetitions": number / 24}
        results.append(
            template
            | {"utterance": template["utterance"] | {"id": str(number)}, "measures": measures}
        )
        ratings[str(number)] = {"fit": number < 12}
    shard.write_text("".join(json.dumps(result) + "\n" for result in results))
    path.write_text(json.dumps(ratings))
    (work_copy / "exp/model/validator.json").unlink()
    (work_copy / "exp/validation/rated.1.json").unlink()
    assert "unfit if" in run_script("steps/validate_readings.sh", work_copy).stdout
    verdicts = json.loads((work_copy / "exp/validation/rated.1.json").read_text())
    assert not any(verdicts[str(n)] for n in range(11))
    assert all(verdicts[str(n)] for n in range(15, 24))


def test_real_and_synthetic_speech_never_mix(tiny, work_copy, tmp_path):
    real = tmp_path / "real"
    real.mkdir()
    assert "both --bref and --c2si" in run_script("run.sh", "--bref", real).stderr
    run = run_tiny_recipe(work_copy, "--bref", real, "--c2si", real, "--stage", 5)
    assert "synthetic stand-ins" in run.stderr
    run = run_tiny_recipe(tmp_path / "new", "--bref", real, "--c2si", tiny.work / "corpora/c2si")
    assert "never mix" in run.stderr
