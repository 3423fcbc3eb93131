"""The grammar and the engines, on frames whose phones are known exactly."""

import importlib.util
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clairvoix.alignment.aligner import Aligner, Alignment
from clairvoix.alignment.engine import load_engine
from clairvoix.alignment.engine_kaldi import KaldiEngine
from clairvoix.alignment.grammar import make_grammar
from clairvoix.alignment.graph import Label, make_graph
from clairvoix.alignment.segments import Segment
from clairvoix.alignment.topology import Columns
from clairvoix.config import GrammarConfig, SearchConfig
from clairvoix.lang.language import load_language
from clairvoix.lang.lexicon import Lexicon
from clairvoix.lang.prompt import make_prompt
from clairvoix.reading.reading import make_reading
from clairvoix.reading.statistics import measure_reading

LANGUAGE = load_language("en")
LEXICON = Lexicon(LANGUAGE)
STATES = Columns(len(LANGUAGE.phones)).states
ENGINES = ["kaldi", *["k2"] * bool(importlib.util.find_spec("k2"))]
TEXT = "please bring these things from market six spoons fresh snow five thick slabs blue cheese"
WORDS = TEXT.split()


class PerfectEar:
    """Stands for the network, and knows each frame's state, a little less surely as time goes."""

    def __init__(self, states):
        self.states = states

    def log_posteriors(self, _frames):
        doubt = np.linspace(0, 0.1, len(self.states))[:, None]
        return np.where(np.arange(STATES) == self.states[:, None], -doubt, -12).astype(np.float32)

    def likelihoods(self, log_posteriors):
        return log_posteriors


def read(said, text=TEXT, engine="kaldi", keep="last", strict=False, lexicon=LEXICON, **search):
    """Every phone takes 90 ms, and 180 ms of silence stand at each end."""
    phones = [p for entry in make_prompt(said, LEXICON) for p in entry.pronunciations[0]]
    numbers = [0, 0, *(LANGUAGE.phone_ids[phone] for phone in phones), 0, 0]
    states = np.repeat([3 * number + state for number in numbers for state in range(3)], 3)
    frames, ear = np.zeros((len(states), 40)), PerfectEar(states)
    aligner = Aligner(ear, LANGUAGE, GrammarConfig(strict), SearchConfig(engine, **search))
    prompt = make_prompt(text, lexicon)
    return make_reading(aligner.align([frames], [prompt])[0], prompt, frames, keep)


def miscues(reading):
    said = [(word.miscue, word.position) for word in reading.words if word.miscue]
    return said + [("skip", word.position) for word in reading.skipped]


def each(kind, positions):
    return [(kind, position) for position in positions]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (WORDS, []),
        (WORDS[:2] + WORDS[1:], [("repetition", 1)]),
        (WORDS[:4] + WORDS[1:], each("repetition", [1, 2, 3])),
        (WORDS[:13] + WORDS[2:], each("repetition", range(2, 13))),
        (WORDS[1:], [("skip", 0)]),
        (WORDS[:-1], [("skip", 14)]),
        (WORDS[:2] + WORDS[12:], each("skip", range(2, 12))),
        (WORDS[:9], each("skip", range(9, 15))),
        ([*WORDS[:5], "mar{M AA R}", *WORDS[5:]], [("truncation", 5)]),
        ([*WORDS[:5], "judging", *WORDS[6:]], [("substitution", 5)]),
        ([*WORDS[:5], "yellow", *WORDS[5:]], [("insertion", None)]),
        (["how", "would", "you", "go", *WORDS, "done", "now"], each("insertion", [None, None])),
    ],
)
def test_each_miscue_is_named_at_its_position(said, expected, engine):
    assert miscues(read(" ".join(said), engine=engine)) == expected


@pytest.mark.parametrize("engine", ENGINES)
def test_boundaries_are_exact_and_equal_phones_stay_two(engine):
    words = read("bus stop", "bus stop", engine).words
    assert [(word.start, word.end) for word in words] == [(0.18, 0.45), (0.45, 0.81)]
    assert [phone.phone for word in words for phone in word.phones] == [
        "B",
        "AH",
        "S",
        "S",
        "T",
        "AA",
        "P",
    ]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("phones", ["AE N D", "AH N D", "AE N", "AE N T"])
def test_pronunciations_that_begin_alike_stay_apart(phones, engine):
    lexicon = Lexicon(LANGUAGE)
    lexicon.own["and"] = [("AE", "N", "D"), ("AE", "N"), ("AH", "N", "D"), ("AE", "N", "T")]
    words = read(f"six and{{{phones}}} five", "six and five", engine, lexicon=lexicon).words
    assert [phone.phone for phone in words[1].phones] == phones.split()
    assert min(word.confidence for word in words) > 0.9


def test_a_substituted_word_is_kept_with_its_own_phones():
    word = read("please change six spoons", "please kick six spoons").words[1]
    assert (word.word, word.miscue, word.kept) == ("kick", "substitution", True)
    assert [phone.phone for phone in word.phones] == ["K", "IH", "K"]
    assert word.confidence < 0.05


def test_a_word_that_is_misread_twice_is_still_misread():
    said = [("word", 0, "OW"), ("substitution", 1, "AY")] * 2
    segments = [
        Segment(Label(*label, True), 10 * n, 10 * n + 10, 0.5, -1.0) for n, label in enumerate(said)
    ]
    alignment = Alignment(segments, np.ones(40, dtype=bool))
    reading = make_reading(alignment, make_prompt("oh I", LEXICON), np.zeros((40, 40)))
    assert [word.miscue for word in reading.kept] == ["repetition", "substitution"]
    assert measure_reading(reading, LANGUAGE).words_correct == 1


def test_the_last_the_best_or_every_attempt_counts():
    said, text = "six spoons spoons fresh", "six spoons fresh"
    assert [word.kept for word in read(said, text).words] == [True, False, True, True]
    assert [word.kept for word in read(said, text, keep="best").words] == [True, True, False, True]
    assert [len(own) for own in read(said, text, keep="mean").scored_attempts] == [1, 2, 1]


def test_strict_mode_reports_no_miscue():
    assert miscues(read(" ".join(WORDS[:4] + WORDS[1:]), strict=True)) == []


@pytest.mark.parametrize("engine", ENGINES)
def test_audio_too_short_for_a_strict_prompt_reads_nothing(engine):
    assert len(read("please", engine=engine, strict=True).skipped) == len(WORDS)


def test_statistics_of_a_known_reading():
    statistics = measure_reading(read("six six spoons snow", "six spoons fresh snow"), LANGUAGE)
    assert statistics.reading_seconds == 16 * 0.09
    assert statistics.words_correct_per_minute == pytest.approx(3 * 60 / 1.44)
    assert statistics.speaking_rate == pytest.approx(4 / 1.44, abs=0.01)
    assert sum(vars(statistics.errors).values()) == 2


@given(st.lists(st.sampled_from([*WORDS[:8], "yellow"]), min_size=1, max_size=10))
def test_whatever_is_said_each_position_is_kept_once_or_skipped(said):
    reading = read(" ".join(said), " ".join(WORDS[:8]))
    assert [entry.position for entry in reading.by_position] == list(range(8))
    times = [time for word in reading.words for time in (word.start, word.end)]
    assert times == sorted(times)


@given(st.integers(1, 60), st.integers(1, 6))
def test_each_state_before_a_word_is_a_probability_distribution(words, reach):
    grammar = make_grammar(words, GrammarConfig(reach=reach))
    totals = Counter({state: math.exp(weight) for state, weight in grammar.finals.items()})
    for move in grammar.moves:
        totals[move.source] += math.exp(move.weight)
    assert [totals[state] for state in range(words + 1)] == pytest.approx([1] * (words + 1))


def test_the_grammar_grows_linearly():
    small, large = (len(make_grammar(words, GrammarConfig()).moves) for words in (200, 2000))
    assert large < 10.2 * small


def best_score(graph, scores):
    """Viterbi without pruning, to check the engines against."""
    sources, targets, columns, _ = graph.arcs.T
    best = np.where(np.arange(graph.states) == 0, 0.0, -np.inf)
    for frame in scores:
        reached = np.full(graph.states, -np.inf)
        np.maximum.at(reached, targets, best[sources] + graph.weights + frame[columns])
        best = reached
    return max(best[state] + weight for state, weight in graph.finals.items())


@pytest.mark.parametrize("name", ENGINES)
@given(
    st.integers(1, 12), st.lists(st.integers(5, 80), min_size=1, max_size=3), st.integers(0, 999)
)
def test_an_engine_finds_the_best_path(name, words, lengths, seed):
    prompt = make_prompt(" ".join(WORDS[:words]), LEXICON)
    graph = make_graph(make_grammar(words, GrammarConfig()), prompt, LANGUAGE)
    rng, engine = np.random.default_rng(seed), load_engine(name)
    scores = [rng.normal(size=(length, 2 * STATES + 2)).astype(np.float32) for length in lengths]
    paths = engine.search([engine.compile(graph)] * len(scores), scores, beam=100)
    assert [len(path.columns) for path in paths] == lengths
    assert [p.score for p in paths] == pytest.approx(
        [best_score(graph, s) for s in scores], abs=1e-2
    )


@pytest.mark.parametrize(
    ("said", "misfit", "beams"),
    [(TEXT, 0, [8]), (f"please {TEXT}", 0, [8, 15]), (TEXT, 6.5, [8, 15])],
    ids=["faultless", "a miscue", "a stretch that fits badly"],
)
def test_only_a_reading_beyond_doubt_is_spared_the_whole_beam(said, misfit, beams, monkeypatch):
    used, search = [], KaldiEngine.search

    def spy(engine, graphs, scores, beam):
        used.append(beam)
        scores[0][100:110, :-1] -= 0.18 * misfit  # No path gains, so the best one stays the best.
        return search(engine, graphs, scores, beam)

    monkeypatch.setattr(KaldiEngine, "search", spy)
    assert len(read(said).kept) == len(WORDS)
    assert used == pytest.approx(beams)


def test_talk_after_an_accented_reading_does_not_replace_it():
    # Under a strong accent, this talk is near enough to the prompt to pass for a second reading.
    talk = "sack{S AE K S} spin{S P IH N Z} flush{F L AH SH}"
    reading = read(f"six spoons fresh {talk}", "six spoons fresh", accent_misfit=(-2.0, -1.0))
    assert [word.kept for word in reading.words] == [True, True, True, False]
    assert miscues(reading) == [("insertion", None)]
