"""The cohort statistics against scipy and hand calculation, and what stage 12 writes of them."""

import io
import json
import re
from dataclasses import replace

import numpy as np
import pytest
from helpers import ROOT, read_rows
from PIL import Image
from scipy import stats

from clairvoix.config import Config, RatingsConfig, Scale
from clairvoix.data.ratings import CONTROL, Rating, Traits
from clairvoix.data.utterance import Utterance
from clairvoix.interpret.anps import Anps, LocalAnps
from clairvoix.lang.language import load_language
from clairvoix.reading.reading import Reading, SkippedPhone, SkippedWord
from clairvoix.reading.result import Block, Result
from clairvoix.recipe import layout
from clairvoix.recipe.conclusion import conclude
from clairvoix.recipe.work import Work
from clairvoix.speakers import SpeakerResult
from clairvoix.study.cohorts import make_cohorts
from clairvoix.study.plots import features, frames, ratings
from clairvoix.study.plots.canvas import render
from clairvoix.study.rows import select
from clairvoix.study.statistics import Estimate, Pairs, holm, share_above, welch_p_value
from clairvoix.study.tables import make_tables
from clairvoix.study.visits import make_visit

SCALES = RatingsConfig(
    overall={"severity": Scale(0, 10), "grade": Scale(0, 3, "low", ordinal=True)},
    phone=Scale(0, 2),
)
RNG = np.random.default_rng(0)
X = RNG.normal(size=30)
Y = np.round(X + RNG.normal(size=30))  # With ties.


def visit(name, anps=None, rating=None, session="", held_out=False, recordings=None, **more):
    """`recordings` has each one's status and phone scores; `more` goes to the speaker's result."""
    utterance = Utterance(name, "", name, session=session, held_out=held_out)
    results = [
        Result(
            utterance,
            status,
            reading=Reading(
                0, [], [], [SkippedWord("w", 0, [SkippedPhone("aa", s) for s in own])], []
            ),
            timeline=[Block(0, 1, more["scores"])] if "scores" in more else [],
        )
        for status, own in recordings or [("accepted", [])]
    ]
    measured = Anps(anps, anps, anps, {"vowel [+low]": LocalAnps(anps, 9)})
    speaker = SpeakerResult(utterance.sitting, len(results), 1, 5.0, anps, None, measured, **more)
    confusions = np.eye(2, 3, dtype=int) * (anps is not None)
    return make_visit(results, [rating or Rating()] * len(results), (speaker, speaker), confusions)


def tables_of(visits, scales=SCALES):
    return make_tables(make_cohorts(visits), Config(ratings=scales))


def only(rows, who="all", **wanted):
    (row,) = select(rows, who=who, **wanted)
    return row


def clinic():
    """Twelve speakers, of whom the last four are controls; both ratings follow their ANPS."""
    anps = np.linspace(0.4, 0.95, 12)
    severity = 10 * anps + np.resize([0.4, -0.6, 0.1], 12)
    grades = [3, 3, 2, 3, 2, 1, 2, 1, 0, 0, 1, 0]
    visits = [
        visit(
            f"s{n}",
            anps[n],
            Rating(
                {"severity": severity[n], "grade": grades[n]},
                traits=Traits(group=CONTROL if n >= 8 else "$cancer_$", age=6 + 2 * n),
            ),
        )
        for n in range(12)
    ]
    return visits, anps, severity, grades


@pytest.mark.parametrize(("ranked", "known"), [(False, stats.pearsonr), (True, stats.spearmanr)])
def test_a_correlation_its_p_value_and_its_interval_are_scipys(ranked, known):
    pairs = Pairs(X, Y, range(30))
    r = pairs.correlation(ranked)
    assert (r.value, pairs.p_value(r.value, ranked)) == pytest.approx(tuple(known(X, Y)))
    draws = np.random.default_rng(1).integers(30, size=(4000, 30))
    x, y = (stats.rankdata(v[draws], axis=1) if ranked else v[draws] for v in (X, Y))
    drawn = (stats.zscore(x, axis=1) * stats.zscore(y, axis=1)).mean(axis=1)
    assert (r.low, r.high) == pytest.approx(np.percentile(drawn, [2.5, 97.5]), abs=0.03)


@pytest.mark.parametrize("ranked", [False, True])
def test_repeating_each_session_neither_narrows_the_interval_nor_lowers_p(ranked):
    once, again = Pairs(X, Y, range(30)), Pairs(np.tile(X, 4), np.tile(Y, 4), [*range(30)] * 4)
    assert (again.n, again.speakers) == (120, 30)
    assert again.correlation(ranked) == pytest.approx(once.correlation(ranked))
    assert again.p_value(0.5, ranked) == once.p_value(0.5, ranked)


def test_perfect_ranks_are_as_likely_as_counting_the_orders_says():
    assert Pairs(range(5), range(5), range(5)).p_value(1.0, ranked=True) == pytest.approx(2 / 120)


@pytest.mark.parametrize(
    ("x", "speakers"),
    [([], []), ([1, 2, 3, 4], "abcd"), ([0.1] * 6, "abcdef"), ([1, 2, 3, 4, 5, 6], "aabbcc")],
)
def test_too_few_speakers_or_a_constant_give_no_correlation(x, speakers):
    pairs = Pairs(x, range(len(x)), list(speakers))
    assert pairs.correlation() == pairs.correlation(True) == pairs.slope() == Estimate()


def test_a_missing_value_is_left_out_and_not_taken_for_zero():
    pairs = Pairs([None, *X], [9, *Y], range(31))
    assert pairs.n == 30
    assert pairs.slope().value == pytest.approx(stats.linregress(X, Y).slope)


def test_holm_multiplies_by_the_tests_left_and_never_falls():
    assert holm([0.01, None, 0.04, 0.03, 0.6]) == pytest.approx([0.04, None, 0.09, 0.09, 0.6])


def test_group_tests_are_scipys():
    first, second = X[:9] + 1, Y[9:]
    known = stats.ttest_ind(first, second, equal_var=False).pvalue
    assert welch_p_value(first, second) == pytest.approx(known)
    assert welch_p_value(first[:2], second) is None
    u = stats.mannwhitneyu(Y[:9], second).statistic
    assert share_above(Y[:9], second) == pytest.approx(u / (9 * 21))


def test_measures_are_correlated_for_everyone_for_patients_and_by_rank():
    visits, anps, severity, grades = clinic()
    rows = select(tables_of(visits)["correlations"], measure="global ANPS")
    row, graded = only(rows, rating="severity"), only(rows, rating="grade")
    assert row["r"] == pytest.approx(stats.pearsonr(anps, severity)[0])
    assert row["r_patients"] == pytest.approx(stats.pearsonr(anps[:8], severity[:8])[0])
    assert only(rows, "patients", rating="severity")["r"] == row["r_patients"]
    assert only(rows, "children", rating="severity")["n"] == 6
    assert row["p_holm"] > row["p"]
    assert graded["r"] == pytest.approx(stats.spearmanr(anps, grades)[0])
    assert (row["expected"], graded["expected"]) == ("positive", "negative")


def test_the_rejected_readings_count_only_in_their_own_column():
    visits, anps, severity, _ = clinic()
    visits[0] = replace(visits[0], accepted=visit("s0").accepted)
    row = only(tables_of(visits)["correlations"], measure="global ANPS", rating="severity")
    assert (row["n"], row["n_with_rejected"]) == (11, 12)
    assert row["r"] == pytest.approx(stats.pearsonr(anps[1:], severity[1:])[0])
    assert row["r_with_rejected"] == pytest.approx(stats.pearsonr(anps, severity)[0])


def test_a_reversed_scale_changes_signs_and_not_who_is_worst():
    visits, *_ = clinic()
    turned = [replace(v, ratings={"severity": 10 - v.ratings["severity"]}) for v in visits]
    scales = [Scale(0, 10), Scale(0, 10, "low")]
    rows, orders = [], []
    for own, scale in zip((visits, turned), scales, strict=True):
        tables = tables_of(own, RatingsConfig({"severity": scale}))
        rows.append(only(tables["correlations"], measure="global ANPS"))
        orders.append([v.speaker for v in ratings.worst_first(own, "severity", scale)])
    assert (rows[1]["r"], rows[1]["r_low"]) == pytest.approx((-rows[0]["r"], -rows[0]["r_high"]))
    assert [row["expected"] for row in rows] == ["positive", "negative"]
    assert orders[0] == orders[1] and orders[0][0] == "s1"


def test_corpora_and_test_speakers_are_never_pooled():
    other = Rating(traits=Traits(corpus="other"))
    cohorts = make_cohorts([visit("a"), visit("b", held_out=True), visit("c", rating=other)])
    assert [cohort.speakers for cohort in cohorts] == [["a"], ["c"], ["b"]]


def test_groups_are_compared_with_one_value_per_person():
    visits, anps, *_ = clinic()
    visits.append(replace(visit("s0", 0.6, session="2"), traits=visits[0].traits))
    tables = tables_of(visits)
    row = only(tables["groups"], by="group", measure="global ANPS")
    known = stats.ttest_ind(anps[8:], [0.5, *anps[1:8]], equal_var=False).pvalue
    assert (row["first"], row["speakers_second"], row["auc"]) == (CONTROL, 8, 1)
    assert row["p"] == pytest.approx(known)
    (change,) = select(tables["two_readings"], anps="global")
    assert (change["first"], change["second"]) == pytest.approx((0.4, 0.6))


@pytest.mark.parametrize("normal", ["high", "low"])
def test_phone_errors_and_f1_by_hand_with_no_phone_dropped_in_silence(normal):
    def turn(values):
        return [value if normal == "high" else 2 - value for value in values]

    recordings = [
        ("accepted", turn([2, 1, 1, 2])),
        ("rejected", turn([1, 1, 0, 2])),
        ("error", []),
    ]
    one = visit("a", rating=Rating(phones=turn([2, 1.5, 0, 1])), recordings=recordings)
    tables = tables_of([one], RatingsConfig(phone=Scale(0, 2, normal)))
    every, accepted = (only(tables["scores"], recordings=which) for which in ("all", "accepted"))
    assert (every["n"], every["unscored"], accepted["n"], accepted["unscored"]) == (8, 4, 4, 0)
    assert (every["mse"], every["mae"]) == pytest.approx((4.5 / 8, 5 / 8))
    found = only(tables["mispronunciations"], recordings="all")
    assert (found["precision"], found["recall"], found["f1"]) == pytest.approx(
        (2 / 5, 2 / 4, 4 / 9)
    )


def test_slope_coverage_and_block_errors_by_hand():
    visits = [
        visit(
            f"s{n}",
            rating=Rating({"severity": 2.0 * n}),
            scores={"regression_severity": n + 2.0},
            intervals={"regression_severity": (n + 1, n + 3)} if n < 4 else {},
        )
        for n in range(5)
    ]
    rows = select(tables_of(visits)["scores"], recordings="all")
    speaker, block = only(rows, level="speaker"), only(rows, level="block")
    assert (speaker["slope"], speaker["mae"], block["mse"]) == pytest.approx((2, 6 / 5, 2))
    assert (speaker["coverage"], speaker["n_with_interval"], block["coverage"]) == (0.75, 4, None)


def test_judges_are_compared_once_per_session_and_may_be_absent():
    marks = np.array([[1, 2, 4], [3, 3, 5], [4, 6, 5], [8, 7, 9], [9, 9, 7], [5, 6, np.nan]])
    visits = [
        visit(
            f"s{n}",
            rating=Rating(judges={"severity": [[] if np.isnan(v) else [v] for v in own]}),
            recordings=[("accepted", [])] * (1 + n),
        )
        for n, own in enumerate(marks)
    ]
    rows = tables_of(visits)["judges"]
    given = [own[~np.isnan(own)] for own in marks]
    apart = [(own[n], np.delete(own, n)) for own in given for n in range(len(own))]
    for against, pairs in (
        ("the others' mean", [(one, rest.mean()) for one, rest in apart]),
        ("another judge", [(one, other) for one, rest in apart for other in rest]),
    ):
        row = only(rows, against=against)
        assert (row["n"], row["r"]) == pytest.approx((6, np.corrcoef(np.transpose(pairs))[0, 1]))


def test_confusion_shares_count_what_falls_outside_the_group():
    french = load_language("fr")
    obstruents, others = frames.phone_groups(french).values()
    assert len(obstruents) == 12 and {"an", "aa", "mm"} <= {*others}
    counts = np.zeros((30, 31))
    pp, bb, aa = map(french.classes.index, ("pp", "bb", "aa"))
    counts[pp, [pp, bb, aa, -1]] = 4, 3, 2, 1
    shares = frames.confusion_shares(counts, ["pp", "bb"], french)
    assert shares[0] == pytest.approx([0.4, 0.3, 0.2, 0.1]) and np.isnan(shares[1]).all()


def test_without_ratings_or_accepted_speech_there_is_nothing_to_correlate_or_draw():
    cohorts = make_cohorts([visit("a", recordings=[("error", [])])])
    tables = make_tables(cohorts, Config(ratings=SCALES))
    assert [name for name, rows in tables.items() if rows] == ["cohorts", "sittings"]
    assert tables["cohorts"][0]["pooled_balanced_accuracy"] is None
    for draw in (
        ratings.rating_pairs,
        ratings.spider,
        ratings.scores_per_second,
        features.anps_map,
        features.attribution_map,
        features.group_boxes,
    ):
        assert draw(cohorts[0], SCALES) is None
    assert ratings.measure_scatters(cohorts, SCALES) is None


def test_a_figure_keeps_names_as_text_carries_its_notice_and_is_the_same_twice():
    (cohort,), drawn = make_cohorts(clinic()[0]), []

    def drawing():
        drawn.append(features.anps_map(cohort, SCALES))
        return drawn[-1]

    png = render(drawing, "Synthetic")  # As mathtext, the diagnosis "$cancer_$" would be an error.
    assert png == render(drawing, "Synthetic")
    assert Image.open(io.BytesIO(png)).text["Comment"] == drawn[0].get_supxlabel() == "Synthetic"
    assert drawn[0].axes[0].images[0].get_array()[0, :2].tolist() == pytest.approx([0.45, 0.4])


def test_every_file_that_the_thesis_page_names_is_written(tiny):
    page = (ROOT / "docs/thesis.md").read_text()
    names = set(re.findall(r"`((?:tables|figures|exp|data|results)/[^`]*\.\w+)`", page))
    assert len(names) > 30
    corpus = "1-synthetic-c2si-stand-in"
    assert [n for n in names if not (tiny.work / n.replace("CORPUS", corpus)).is_file()] == []


def test_the_recipes_table_is_what_its_outputs_give(tiny):
    rated = Work(tiny.work).ratings
    pairs = [
        (
            float(row["anps"]),
            rated[f"SYN-{row['speaker']}-{row['session']}-L01"].overall["severity"],
        )
        for row in read_rows(tiny.work / "results/speakers.csv")
        if row["task"] == "L" and row["speaker"].isdigit()
    ]
    wanted = {"task": "L", "set": "cross-validated", "measure": "global ANPS", "rating": "severity"}
    row = only(read_rows(tiny.work / "tables/correlations.csv"), **wanted)
    assert float(row["r"]) == pytest.approx(np.corrcoef(np.transpose(pairs))[0, 1], abs=2e-3)
    assert "synthetic" in row["notice"]
    record = json.loads((tiny.work / "results.json").read_text())
    assert only(record["figures"]["correlations"], **wanted)["n"] == len(pairs)
    assert record["config"]["ratings"]["overall"] and record["versions"]["torch"]
    text = (tiny.work / "RESULTS.md").read_text()
    assert "not\n  comparable" in text and "aligner also" not in text and str(tiny.work) not in text


def test_a_rerun_without_ratings_or_ablation_leaves_nothing_stale_and_spares_the_users(work_copy):
    (work_copy / layout.RATINGS).write_text("{}")
    (work_copy / layout.ABLATION).unlink()
    notes = [work_copy / "tables/mine.csv", work_copy / "figures/mine.png"]
    for path in notes:
        path.write_text("mine")
    conclude(Work(work_copy))
    assert not (work_copy / "tables/correlations.csv").exists()
    assert [path.parent.name for path in work_copy.glob("figures/*/anps.png")] == ["1-rated"]
    assert all(path.read_text() == "mine" for path in notes)
    text = (work_copy / "RESULTS.md").read_text()
    assert "r with" not in text and "Ablation" not in text and "vowel [+nasal]" in text
