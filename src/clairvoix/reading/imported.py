"""Another tool's timed phones, as a reading of the prompt."""

import itertools
from collections.abc import Sequence

import kaldialign
import numpy as np

from clairvoix.alignment.aligner import Alignment
from clairvoix.alignment.graph import Label
from clairvoix.alignment.segments import Segment
from clairvoix.data.alignments import Interval
from clairvoix.errors import UserError
from clairvoix.features.mel import FRAME_RATE
from clairvoix.lang.language import Language
from clairvoix.lang.prompt import Prompt

_NOT_PHONES = {"", "sil", "sp", "spn", "nsn", "pau", "pause", "h#", "_"}
_MISSING = -1
_MIN_MATCHING_SHARE = 0.5


def import_alignment(
    intervals: Sequence[Interval], prompt: Prompt, frames: int, language: Language
) -> Alignment:
    if not all(0 <= start <= end <= frames / FRAME_RATE + 0.1 for start, end, _ in intervals):
        raise UserError("its alignment has times outside the recording; they must be in seconds")
    timed = [
        (round(start * FRAME_RATE), min(frames, round(end * FRAME_RATE)), language.phone(label))
        for start, end, label in intervals
        if label.lower() not in _NOT_PHONES and not label.startswith(("[", "<"))
    ]
    timed = [(start, end, phone) for start, end, phone in timed if start < end]
    if any(after[0] < before[1] for before, after in itertools.pairwise(timed)):
        raise UserError("its alignment has phones that overlap")
    positions = _positions([phone for _, _, phone in timed], prompt, language)
    segments: list[Segment] = []
    speech = np.zeros(frames, dtype=bool)
    for (start, end, phone), position in zip(timed, positions, strict=True):
        opens = not segments or segments[-1].label.position != position
        segments.append(Segment(Label("word", position, phone, opens), start, end, 1.0, 0.0))
        speech[start:end] = True
    return Alignment(segments, speech)


def _positions(phones: list[str], prompt: Prompt, language: Language) -> list[int]:
    """Each phone's word, by edit distance. An extra one, as in a liaison, joins the word before."""
    expected = [(n, phone) for n, word in enumerate(prompt) for phone in word.pronunciations[0]]
    wanted, heard = (
        [language.class_ids[language.phone_ids[phone]] for phone in sequence]
        for sequence in ([phone for _, phone in expected], phones)
    )
    pairs = kaldialign.align(wanted, heard, _MISSING)
    if sum(a == b for a, b in pairs) < _MIN_MATCHING_SHARE * max(1, len(phones)):
        raise UserError("the phones of its alignment are not those of its prompt")
    places = iter(expected)
    position, positions = 0, []
    for prompted, said in pairs:
        if prompted != _MISSING:
            position = next(places)[0]
        if said != _MISSING:
            positions.append(position)
    return positions
