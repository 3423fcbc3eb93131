"""Words that were read again, against other talk that a search has forced onto them."""

import pytest

from clairvoix.alignment.graph import Label
from clairvoix.alignment.rereading import mark_other_talk
from clairvoix.alignment.segments import Segment

READING = [(0, 1.0), (1, 1.0), (2, 1.0)]  # Each word's position and misfit.


def marked(words):
    """Each segment's position, which is None for other talk, and its frames."""
    segments = [
        Segment(Label("word", position, "AA", True), 10 * n, 10 * n + 10, 0.5, -misfit)
        for n, (position, misfit) in enumerate(words)
    ]
    return [(own.label.position, own.start, own.end) for own in mark_other_talk(segments)]


@pytest.mark.parametrize(
    "after",
    [[(1, 2.0), (2, 2.0)], [(0, 1.0), (1, 1.0)]],
    ids=["it fits worse", "it stops short of the end"],
)
def test_talk_after_a_finished_reading_does_not_take_its_place(after):
    assert marked(READING + after) == [(0, 0, 10), (1, 10, 20), (2, 20, 30), (None, 30, 50)]


def test_a_second_reading_to_the_end_that_is_as_good_stays():
    assert [own[0] for own in marked([*READING, (1, 1.3), (2, 1.3)])] == [0, 1, 2, 1, 2]


def test_talk_before_a_reading_is_not_a_first_attempt():
    assert marked([(0, 4.0), (1, 4.0), *READING])[:2] == [(None, 0, 20), (0, 20, 30)]


def test_a_words_only_attempt_stays_however_badly_it_fits():
    assert [own[0] for own in marked([(0, 1.0), (1, 7.0), (2, 1.0)])] == [0, 1, 2]
