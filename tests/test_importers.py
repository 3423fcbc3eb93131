"""Stage 1: the clinical corpora's importers, and corpora given as tables."""

import shutil
from collections import Counter
from dataclasses import asdict, replace

import numpy as np
import openpyxl
import pytest
import soundfile
from helpers import SEGUIN, run_script

from clairvoix import UserError
from clairvoix.config import Config, RatingsConfig, Scale
from clairvoix.data.corpus import Corpus, split_healthy
from clairvoix.data.corpus_table import TableLayout, read_corpus_table
from clairvoix.data.files import write_json
from clairvoix.data.ratings import Rating, Traits
from clairvoix.data.utterance import Utterance
from clairvoix.recipe.manifests import write_manifests
from clairvoix.recipe.work import Work

WORKBOOK = [
    ["Base C2SI"],
    "ID-RUGBI enr2x groupe sexe age sev intel sevlec altphon sev1 sev2".split(),
    [5000, 1, 1, "H", 61, 4.5, 6, 5, 2, 4, 5],
    [5000, 2, 1, "H", 62, "3,5", None, None, 3, None, 12],
    ["5001.0", None, "2.0", "F", None, 11, "good", 10, 0, 10, 9],
    [5002, 1, 1, "F", 50, 7, 8],
    [5003, 1, 1, "F", 50, 7, 8],
    [5003, 1, 1, "F", 50, 2, 8],
    [None, None, "a remark"],
]
CONFIG = """
corpus:
  c2si: {columns: {alteration: altphon}, judges: {severity: [sev1, sev2]}}
  tables:
    dysarthria:
      table: %s
      columns: {speaker: Patient, group: Diagnostic, gepd: GEPD}
      codes: {group: {témoin: control}}
      defaults: {text: Dans un petit village, task: L}
ratings:
  overall:
    alteration: {low: 0, high: 3, normal: low, ordinal: true}
    gepd: {low: 0, high: 3, normal: low}
"""


def record(path, seconds=0.2, rate=16_000, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.full(round(seconds * rate), 0.1), rate, "PCM_16", **options)


def everything(work, role):
    return {u.id: u for shard in work.shards(role) for u in work.utterances(shard)}


def problems_in(work):
    return (work.root / "data/problems.txt").read_text().splitlines()


def assert_each_is_named(causes, problems):
    assert [cause for cause in causes if not any(cause in problem for problem in problems)] == []
    assert len(problems) == len(causes), problems


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Four corpora as a lab might hold them, with every kind of fault, after stage 1."""
    home = tmp_path_factory.mktemp("lab")
    for name in ("5000/a", "5000/b", "S1/a", "S2/a"):
        record(home / f"bref/{name}.sph", format="NIST")
        (home / f"bref/{name}.txt").write_text("Il pleut.")
    (home / "bref/5000/b.txt").unlink()
    items = "01-L01 01-L02 01-D01 01-N01 01-N02 01-V01 02-L01 02-N01 03-L01".split()
    for name in [*(f"005000-{item}" for item in items), "005001-01-L01", "5001-1-N01"]:
        record(home / f"c2si/16k/TIS-{name}.wav", rate=44_100)
    for name in ("x", "TIS-005003-01-L01", "copy/TIS-005000-01-D01"):
        record(home / f"c2si/16k/{name}.wav")
    (home / "c2si/16k/TIS-005000-01-L02.wav").write_bytes(b"")
    (home / "c2si/prompts.tsv").write_text(
        "speaker\tsession\titem\ttext\n5000\t1\tN01\tbadu{bb aa dd uu}\n"
        "5000\t2\tN1\tkrossi{kk rr au ss ii}\n5001\t\tn01\tfanlé{ff an ll ei}\n"
    )
    book = openpyxl.Workbook()
    book.worksheets[0].title = "base"
    for row in WORKBOOK:
        book.worksheets[0].append(row)
    book.save(home / "c2si/BASE-Version-2020-01-05.xlsx")
    for name in ("speecomco/PFG13-L01", "speecomco/PFG13-P01", "ccm/1", "ccm/2"):
        record(home / f"{name}.wav", rate=48_000)
    (home / "speecomco/ratings.csv").write_text("speaker;severity\npfg13;9,5\n")
    (home / "ccm/list.csv").write_text(
        "file;Patient;Diagnostic;GEPD\n1.wav;005000;Parkinson;2\n2.wav;7;Témoin;0\n"
    )
    (home / "lab.yaml").write_text(CONFIG % (home / "ccm/list.csv"))
    corpora = [part for name in ("bref", "c2si", "speecomco") for part in (f"--{name}", name)]
    options = ("--config", "lab.yaml", "--work-dir", "w", "--stop-stage", 1)
    run = run_script("run.sh", *corpora, *options, cwd=home)
    assert run.returncode == 0, run.stderr
    return Work(home / "w")


def test_stage_1_lists_every_problem_of_a_labs_corpora(lab):
    causes = [
        *("b.txt", "x.wav", "L02.wav is not readable", "N02.wav has no prompt"),
        *("5000, session 3 has no rating", "5002, session 1 has no audio"),
        *("5003, session 1 has rows that disagree", "5003, session 1 has no rating"),
        *("16k/TIS-005000-01-D01.wav shares the id", "copy/TIS-005000-01-D01.wav shares the id"),
        *("no column 'intellec'", "no recording has a reading_intelligibility rating"),
        *("row 5: intel is 'good'", "and 1 more: severity rating 11 is outside 0 to 10"),
        "judge 2's severity rating 12",
    ]
    assert_each_is_named(causes, problems_in(lab))


def test_each_session_has_its_own_ratings_judges_and_traits(lab):
    assert lab.ratings["TIS-005000-01-L01"] == Rating(
        {"severity": 4.5, "intelligibility": 6, "reading_severity": 5, "alteration": 2},
        judges={"severity": [[4], [5]]},
        traits=Traits("C2SI", "cancer", "m", 61),
    )
    assert lab.ratings["TIS-005000-02-L01"].overall == {"severity": 3.5, "alteration": 3}
    assert lab.ratings["TIS-005000-03-L01"] == Rating(traits=Traits("C2SI"))
    control = lab.ratings["TIS-005001-01-L01"]
    assert control.overall == {"reading_severity": 10, "alteration": 0}
    assert control.traits == Traits("C2SI", "control", "f", None)


def test_prompts_go_by_speaker_session_and_item(lab):
    rated = everything(lab, "rated")
    assert rated["TIS-005000-02-L01"].text == SEGUIN
    items = ("005000-01-N01", "005000-02-N01", "5001-1-N01")
    assert [rated[f"TIS-{item}"].text[:4] for item in items] == ["badu", "kros", "fanl"]
    assert rated["speecomco-PFG13-P01"].text is None
    assert "V" not in {utterance.task for utterance in rated.values()}


def test_a_person_is_one_speaker_and_corpora_share_none(lab):
    rated = everything(lab, "rated").values()
    assert {u.speaker: u.held_out for u in rated} == {
        **dict.fromkeys(["005000", "005001", "005003", "dysarthria-005000", "dysarthria-7"], False),
        "speecomco-PFG13": True,
    }
    healthy = [{u.speaker for u in everything(lab, s).values()} for s in ("train", "reference")]
    assert sorted([*healthy[0], *healthy[1]]) == ["bref-5000", "bref-S1", "bref-S2"]


def test_further_corpora_keep_their_names_diagnoses_and_scales(lab):
    assert lab.ratings["dysarthria-1"] == Rating(
        {"gepd": 2}, traits=Traits("dysarthria", "parkinson")
    )
    assert lab.ratings["dysarthria-2"].traits.group == "control"
    assert lab.ratings["speecomco-PFG13-L01"] == Rating(
        {"severity": 9.5}, traits=Traits("SpeeCOMco", "cancer")
    )


def test_one_unreadable_corpus_does_not_hide_anothers_problems(lab, tmp_path):
    home = shutil.copytree(lab.root.parent, tmp_path / "lab", ignore=shutil.ignore_patterns("w"))
    (home / "c2si/BASE-Version-2020-01-05.xlsx").unlink()
    (home / "speecomco/ratings.csv").write_text("name;severity\n")
    corpora = [part for name in ("bref", "c2si", "speecomco") for part in (f"--{name}", name)]
    run = run_script("run.sh", *corpora, "--work-dir", "w", "--stop-stage", 1, cwd=home)
    assert run.returncode
    assert "Traceback" not in run.stderr
    assert_each_is_named(["xlsx", "no header row", "b.txt"], problems_in(Work(home / "w")))


def test_the_stand_ins_hold_what_their_truth_says(tiny):
    work = Work(tiny.work)
    assert problems_in(work) == []
    rated = everything(work, "rated").values()
    planted = {(t["speaker"], name) for t in tiny.truth.values() for name in t["sessions"]}
    assert {(u.speaker, u.session) for u in rated} == planted
    assert {soundfile.info(u.file).samplerate for u in rated} == {16_000, 44_100, 48_000}
    assert {u.task for u in rated if u.text is None} == {"D", "P"}
    assert len({u.text for u in rated if u.id.endswith("N01")}) == len(planted) - 1
    grades = {t["speaker"]: t["grade"] for t in tiny.truth.values()}
    pairs = [
        (grades[u.speaker], work.ratings[u.id].overall["phonemic_alteration"])
        for u in rated
        if u.id.endswith("-01-L01")
    ]
    assert np.corrcoef(np.transpose(pairs))[0, 1] > 0.8


def read(folder, text, ratings=(), **layout):
    (folder / "t.csv").write_text(text)
    return read_corpus_table("ours", folder, TableLayout(table="t.csv", **layout), ratings)


def test_common_voices_own_table_needs_only_its_column_names(tmp_path):
    record(tmp_path / "clips/a.wav")
    record(tmp_path / "clips/unlisted.wav")
    corpus = read(
        tmp_path,
        "client_id\tpath\tsentence\tage\tgender\n"
        'c9\ta.wav\t"Oui, dit-il.\ttwenties\tfemale_feminine\n',
        columns={
            "speaker": "client_id",
            "file": "path",
            "text": "sentence",
            "sex": "gender",
            "age": "",
        },
        codes={"sex": {"female_feminine": "f"}},
        audio_folder="clips",
    )
    assert corpus.utterances == [
        Utterance("a", str(tmp_path / "clips/a.wav"), "c9", '"Oui, dit-il.')
    ]
    assert corpus.ratings["a"].traits == Traits("ours", sex="f")
    assert_each_is_named(["unlisted.wav is left out"], corpus.problems)


def test_a_bad_row_costs_only_itself_and_a_missing_rating_is_missing(tmp_path):
    corpus = read(
        tmp_path,
        "file,speaker,text,task,set,group,sex,grade\n"
        "one\\a.wav,007,Bonjour,,TEST,ALS,Female,0\n"
        "two/a.wav,007,,free,test,N/A,m,\n"
        "b.wav,,Bonjour,,,,,1\n"
        "c.wav,8,,,,,,1\n"
        "d.wav,9,Bonjour,,tset,,,1\n"
        "e.wav,10,Bonjour,,,,,n/a\n",
        ["grade"],
        unprompted_tasks=["free"],
    )
    first, second, *faulty, last = corpus.utterances
    assert (first.id, first.speaker, first.held_out, first.problem) == ("one-a", "007", True, None)
    assert (second.id, second.text, second.problem, last.problem) == ("two-a", None, None, None)
    causes = ["row 4 names no speaker", "row 5 has no text", "did you mean 'test'"]
    assert_each_is_named(causes, [utterance.problem for utterance in faulty])
    assert corpus.ratings["one-a"].overall == {"grade": 0}
    assert corpus.ratings["two-a"] == Rating(traits=Traits("ours", "als"))
    assert_each_is_named(["speaker 10 has no rating", "disagree on sex"], corpus.problems)


def test_a_table_without_speakers_says_what_that_risks(tmp_path):
    assert "too good" in read(tmp_path, "file,text\na.wav,Oui\n").problems[0]
    named = read(tmp_path, "file,text\na.wav,Oui\n", defaults={"speaker": "June"})
    assert (named.utterances[0].speaker, named.problems) == ("June", [])


def test_a_mistyped_column_in_the_config_is_an_error(tmp_path):
    with pytest.raises(UserError, match="did you mean 'speaker'"):
        read(tmp_path, "file,text\n", columns={"speker": "who"})


@pytest.fixture
def work(tmp_path):
    config = Config(ratings=RatingsConfig({"grade": Scale(0, 3)}))
    write_json(tmp_path / "config.json", asdict(config))
    return Work(tmp_path)


def test_shards_are_even_and_only_training_ones_mix_speakers(work):
    record(work.root / "long.wav", seconds=400, rate=100)

    def corpus(name, speakers, each):
        """Segments of nearly a minute, which differ in their starts."""
        segments = [
            Utterance(f"{name}{n}", str(work.root / "long.wav"), f"{name}{n // each}", "a", start=n)
            for n in range(speakers * each)
        ]
        return Corpus(name, [replace(segment, duration=50) for segment in segments])

    write_manifests(work.root, corpus("t", 4, 13), corpus("f", 2, 3), corpus("r", 9, 3))
    train, rated = (
        [Counter(u.speaker for u in work.utterances(shard)) for shard in work.shards(role)]
        for role in ("train", "rated")
    )
    assert [shard.total() for shard in train] == [13] * 4
    assert all(len(shard) >= 3 for shard in train)
    assert sorted(shard.total() for shard in rated) == [12, 15]
    assert all(set(shard.values()) == {3} for shard in rated)


def test_what_would_spoil_a_split_stops_the_run_after_everything_is_listed(work):
    for name in "abcde":
        record(work.root / f"{name}.wav")
    a, b, c, d, e = (Utterance(n, str(work.root / f"{n}.wav"), "anna", "oui") for n in "abcde")
    rated = Corpus("rated", [c, replace(d, held_out=True), e, replace(e, id="again")])
    with pytest.raises(UserError, match="both the training and the reference"):
        write_manifests(work.root, Corpus("healthy", [a]), Corpus("healthy", [b]), rated)
    causes = ["reference set", "both in the rated test set", "no recording has a grade"]
    assert_each_is_named([*causes, "e: ", "again: "], problems_in(work))
    assert not (work.root / "data/contents.json").exists()


def test_the_reference_is_whole_speakers_chosen_or_drawn():
    utterances = [Utterance(str(n), f"{n}.wav", f"s{n % 10}", "oui") for n in range(30)]
    train, reference = split_healthy(Corpus("ours", utterances), 0.2, seed=0)
    assert Counter(Counter(u.speaker for u in reference.utterances).values()) == {3: 2}
    assert len(train.utterances) == 24
    utterances[4] = replace(utterances[4], held_out=True)
    _, reference = split_healthy(Corpus("ours", utterances), 0.2, seed=0)
    assert [u.id for u in reference.utterances] == ["4", "14", "24"]


def test_the_open_french_recipe_keeps_its_three_uses_apart(tmp_path):
    sentence = "Le chat dort sur le lit."
    for name in ("june", "gcompris", "tuxpaint", "commonvoice"):
        record(tmp_path / f"french/{name}/a.wav")
        rows = f"file\tspeaker\ttext\na.wav\t1\t{sentence}\nlost.wav\t1\t{sentence}\n"
        (tmp_path / f"french/{name}/text.tsv").write_text(rows)
    (tmp_path / "c.yaml").write_text("corpus: {synthetic_voices: 1}")
    options = ("--french", "french", "--config", "c.yaml", "--work-dir", "w", "--stop-stage", 1)
    run = run_script("egs/french_open/run.sh", *options, cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    work = Work(tmp_path / "w")
    sets = [everything(work, role) for role in ("train", "rated", "reference")]
    speakers = [{utterance.speaker for utterance in own.values()} for own in sets]
    assert speakers == [{"gcompris-1", "tuxpaint-1", "synthetic-0"}, {"june-1"}, {"commonvoice-1"}]
    assert sets[1]["june-a"].duration > 0.3  # It has gained silence.
    assert ["lost.wav does not exist" in problem for problem in problems_in(work)] == [True] * 4
