"""The prompt as it was read: each word with its miscue, its shade and its sounds."""

import bisect
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from clairvoix.lang.language import SILENCE
from clairvoix.reading.reading import Phone, Reading, SkippedPhone, SkippedWord, Word
from clairvoix.reading.result import Result
from clairvoix.report.colours import WORD_SHADES, shade
from clairvoix.report.terms import Measure, Terms, scale_digits
from clairvoix.scoring.scales import goodness_share

# What fits on paper beside the rest, in lines of so many letters. A score or a mark takes room too.
_PRINTED_LINES, _LINE_LETTERS, _AROUND_WORD, _MISCUE_LETTERS = 16, 86, 4, 8
_LISTED_CONFUSIONS, _MIN_CONFUSIONS = 6, 2


@dataclass(frozen=True)
class MarkedWord:
    text: str
    miscue: str | None  # As in `Word`, or "skipped".
    score: str
    shade: int | None
    details: str
    times: tuple[float, float] | None
    misheard: bool


@dataclass(frozen=True)
class MarkedRecording:
    result: Result
    words: list[MarkedWord]
    printed: int  # How many of the words go on paper.


def mark_recordings(
    terms: Terms, results: Sequence[Result], by_second: Measure | None
) -> list[MarkedRecording]:
    """With `by_second`, a word takes the shade of the second of speech in which it lies."""
    marked, lines_left = [], _PRINTED_LINES
    for result in results:
        words = [_mark(terms, word, result, by_second) for word in _as_read(result.reading)]
        printed, letters = 0, 0
        for word in words if result.status == "accepted" else ():
            letters += len(word.text) + _AROUND_WORD + _MISCUE_LETTERS * bool(word.miscue)
            printed += letters <= lines_left * _LINE_LETTERS
        lines_left -= -(-letters // _LINE_LETTERS)
        marked.append(MarkedRecording(result, words, printed))
    return marked


def frequent_confusions(terms: Terms, results: Sequence[Result]) -> list[str]:
    """Among the accepted recordings. One case alone is too often the classifier's mistake."""
    kept = [word for r in results if r.status == "accepted" for word in r.reading.kept]
    phones = [phone for word in kept for phone in word.phones]
    read = Counter(phone.phone for phone in phones)
    pairs = Counter((phone.phone, phone.heard) for phone in phones if phone.heard)
    return [
        terms.say(
            "confusion", sound=terms.sound(p), heard=_heard(terms, heard), n=count, of=read[p]
        )
        for (p, heard), count in pairs.most_common(_LISTED_CONFUSIONS)
        if count >= _MIN_CONFUSIONS
    ]


def _as_read(reading: Reading) -> list[Word | SkippedWord]:
    """What was said, with each skipped word where it belonged."""
    skipped = reading.skipped[::-1]
    entries: list[Word | SkippedWord] = []
    for word in reading.words:
        while skipped and word.position is not None and skipped[-1].position < word.position:
            entries.append(skipped.pop())
        entries.append(word)
    return entries + skipped[::-1]


def _mark(
    terms: Terms, word: Word | SkippedWord, result: Result, by_second: Measure | None
) -> MarkedWord:
    said = word if isinstance(word, Word) else None
    text, miscue = word.word or "…", said.miscue if said else "skipped"
    times = (said.start, said.end) if said else None
    if result.status != "accepted":  # Its scores may tell of the fault, not of the speaker.
        return MarkedWord(text, miscue, "", None, "", times, misheard=False)
    scale, score, goodness = terms.model.config.ratings.word, "", None
    if scale and word.score is not None:
        score = terms.say.number(word.score, max(0, scale_digits(scale) - 1))
        goodness = float(goodness_share(word.score, scale))
    elif by_second and said and said.kept:
        goodness = _goodness_at((said.start + said.end) / 2, result, by_second)
    aspects = [
        f"{terms.say.rating(name)} {terms.say.number(value, 1)}"
        for name, value in (word.aspects or {}).items()
    ]
    details = "\n".join([*aspects, *(_describe(terms, phone) for phone in word.phones)])
    misheard = bool(said and any(phone.heard for phone in said.phones))
    number = None if goodness is None else shade(goodness, WORD_SHADES)
    return MarkedWord(text, miscue, score, number, details, times, misheard)


def _goodness_at(time: float, result: Result, measure: Measure) -> float | None:
    index = bisect.bisect_right(result.timeline, time, key=lambda block: block.start) - 1
    if index < 0 or time > result.timeline[index].end:
        return None
    return float(goodness_share(result.timeline[index].scores[measure.name], measure.scale))


def _describe(terms: Terms, phone: Phone | SkippedPhone) -> str:
    parts = [f"/{terms.sound(phone.phone)}/"]
    if phone.score is not None:
        parts.append(terms.say.number(phone.score, 1))
    if isinstance(phone, Phone) and phone.heard:
        parts.append(_heard(terms, phone.heard))
        parts += [f"[{feature.replace('-', '−', 1)}]" for feature in phone.changed or ()]
    return " ".join(parts)


def _heard(terms: Terms, phone: str) -> str:
    return (
        terms.say("left_out") if phone == SILENCE else terms.say("like", sound=terms.sound(phone))
    )
