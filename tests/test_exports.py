"""What we write, opened by the tools that it is for; and what they write, read by us."""

import shutil
import subprocess

import kaldifst
import numpy as np
import pytest
import soundfile
from helpers import SEGUIN, miscues, read_lines

from clairvoix import UserError
from clairvoix.data.alignments import AlignmentFolder, Interval
from clairvoix.lang.language import load_language
from clairvoix.lang.lexicon import Lexicon
from clairvoix.lang.prompt import make_prompt
from clairvoix.reading.imported import import_alignment

FRENCH = load_language("fr")


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@needs("praat")
def test_praat_opens_a_textgrid(french, sentence, tmp_path):
    french("align", sentence.path, tmp_path, "--text", f'"{sentence.text}"')
    (tmp_path / "list.praat").write_text(
        'Read from file: "textgrids/S000001.TextGrid"\n'
        "count = Get number of intervals: 1\n"
        "for n to count\nlabel$ = Get label of interval: 1, n\nappendInfoLine: label$\nendfor\n"
    )
    printed = subprocess.check_output(
        ["praat", "--run", "--no-pref-files", tmp_path / "list.praat"], text=True
    )
    assert printed.split() == [word["word"] for word in read_lines(tmp_path)["S000001"]["words"]]


@pytest.mark.parametrize("name", ["textgrids/S000001.TextGrid", "lbl/S000001.lbl", "phones.ctm"])
def test_each_format_reads_back(french, sentence, tmp_path, name):
    french(
        "align",
        sentence.path,
        tmp_path / "out",
        "--text",
        sentence.text,
        "--write=ctm",
        "--write=lbl",
    )
    (tmp_path / "own").mkdir()
    shutil.copy(tmp_path / "out" / name, tmp_path / "own")
    intervals = AlignmentFolder(tmp_path / "own").phones("S000001")
    prompt = make_prompt(sentence.text, Lexicon(FRENCH))
    segments = import_alignment(intervals, prompt, 1000, FRENCH).segments
    words = read_lines(tmp_path / "out")["S000001"]["words"]
    expected = [(p["phone"], p["start"], p["end"]) for word in words for p in word["phones"]]
    assert [(s.label.phone, s.start / 100, s.end / 100) for s in segments] == expected


def test_a_seg_file_with_lia_aliases(tmp_path):
    (tmp_path / "a.seg").write_text(
        "x 1 0 0.2 pause\nx 2 0.2 0.1 ll\nx 3 0.3 0.15 oo\nx 4 0.45 0.1 vv\nx 5 0.55 0.1 aa\n"
    )
    intervals = AlignmentFolder(tmp_path).phones("other", "a")
    segments = import_alignment(
        intervals, make_prompt("l'eau va", Lexicon(FRENCH)), 70, FRENCH
    ).segments
    found = [(s.label.position, s.label.phone, s.start, s.end) for s in segments]
    assert found == [(0, "ll", 20, 30), (0, "au", 30, 45), (1, "vv", 45, 55), (1, "aa", 55, 65)]


@pytest.mark.parametrize(
    ("intervals", "cause"),
    [
        ([(20, 30, "vv"), (30, 40, "aa")], "seconds"),
        ([(0, 0.3, "vv"), (0.2, 0.4, "aa")], "overlap"),
        ([(0, 0.2, "ss"), (0.2, 0.4, "ii")], "not those of its prompt"),
    ],
)
def test_an_alignment_of_something_else_is_refused(intervals, cause):
    with pytest.raises(UserError, match=cause):
        import_alignment(
            [Interval(*i) for i in intervals], make_prompt("va", Lexicon(FRENCH)), 70, FRENCH
        )


def test_a_real_lia_alignment_maps_onto_its_passage(thesis_data):
    intervals = AlignmentFolder(thesis_data).phones("chevre")
    prompt = make_prompt(SEGUIN, Lexicon(FRENCH))
    segments = import_alignment(intervals, prompt, 10_000, FRENCH).segments
    assert [s.label.phone for s in segments if s.label.position == 1] == ["ss", "ee", "gg", "un"]
    assert len({segment.label.position for segment in segments}) >= len(prompt) - 1


def test_trimming_cuts_out_the_discarded_attempt(french, sentence, tmp_path):
    soundfile.write(tmp_path / "twice.wav", np.tile(sentence.samples, 2), 16000)
    french(
        "align",
        tmp_path / "twice.wav",
        tmp_path / "out",
        "--text",
        sentence.text,
        "--write=trimmed",
    )
    assert {kind for kind, _ in miscues(read_lines(tmp_path / "out")["twice"])} == {"repetition"}
    assert soundfile.info(tmp_path / "out/trimmed/twice.wav").frames == pytest.approx(
        len(sentence.samples), abs=800
    )


def best_words(path, labels):
    names = dict(
        line.split()[::-1]
        for line in path.with_name(f"{path.name}.symbols").read_text().splitlines()
    )
    return [names[str(label)] for label in labels if label > 0]


def test_openfst_reads_the_grammar(french, tmp_path):
    path = tmp_path / "g.fst"
    assert french("grammar", "le chat dort", path).status == 0
    best = kaldifst.shortest_path(kaldifst.compile(path.read_text()))
    assert best_words(path, kaldifst.get_linear_symbol_sequence(best)[1]) == [
        "0:le",
        "1:chat",
        "2:dort",
    ]


def test_k2_reads_the_grammar(french, tmp_path):
    k2 = pytest.importorskip("k2")
    path = tmp_path / "g.k2"
    french("grammar", "le chat dort", path)
    reading = k2.linear_fsa(
        [
            int(line.split()[1])
            for name in ("0:le ", "2:dort ")
            for line in path.with_name("g.k2.symbols").read_text().splitlines()
            if line.startswith(name)
        ]
    )
    paths = k2.connect(k2.intersect(k2.arc_sort(k2.Fsa.from_str(path.read_text())), reading))
    assert best_words(path, paths.labels.tolist()) == ["0:le", "2:dort"]


@needs("dot")
def test_the_grammar_is_drawn(french, tmp_path):
    assert french("grammar", "le chat dort", tmp_path / "g.svg").status == 0
    assert "1:chat:truncation" in (tmp_path / "g.svg").read_text()
