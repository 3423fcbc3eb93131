"""Features altered per phone: an automatic counterpart of the Perceived Phonological Deviation."""

import bisect
from collections.abc import Sequence

import numpy as np

from clairvoix.alignment.engine import load_engine, search_widening
from clairvoix.alignment.graph import CONTINUES, Graph
from clairvoix.features.mel import FRAME_RATE
from clairvoix.lang.language import Language
from clairvoix.reading.reading import Phone, Reading
from clairvoix.scoring.diagnosis import changed_features

_NEW_PHONE, _BEAM = -5.0, 12.0
_PHRASE_PHONES = 15


class PhoneDecoder:
    """Hears phones with no text to lean on, as a listener hears pseudo-words."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._engine = load_engine("kaldi")  # One small graph, for recordings of any length.
        self._loop = self._engine.compile(_phone_loop(len(language.phones)))
        phones = language.phones[1:]
        # A phone that is lost or added alters half of its kind's features, as a random one would.
        sizes = {"vowel": language.vowel_features, "consonant": language.consonant_features}
        self._gap = {phone: len(sizes[language.kinds[phone]]) / 2 for phone in phones}
        self._costs = {(a, b): self._cost(a, b) for a in phones for b in phones}

    def deviation(self, reading: Reading, log_posteriors: np.ndarray) -> float | None:
        """Over the prompt's phones. Repetitions and other talk do not count; skipped words do."""
        (path,) = search_widening(self._engine, [self._loop], [log_posteriors], _BEAM)
        if path is None or not reading.kept:
            return None
        starts = np.flatnonzero(path.labels != CONTINUES)
        middles = ((starts + np.append(starts[1:], len(path.labels))) / 2 / FRAME_RATE).tolist()
        numbers = path.columns[starts].tolist()
        altered = sum(self._gap[p.phone] for word in reading.skipped for p in word.phones)
        for wanted in _phrases(reading):
            times = wanted[0].start, wanted[-1].end
            first, last = (bisect.bisect_left(middles, time) for time in times)
            heard = [self._language.phones[number] for number in numbers[first:last] if number]
            altered += self.altered_features([phone.phone for phone in wanted], heard)
        return round(altered / sum(len(entry.phones) for entry in reading.by_position), 4)

    def altered_features(self, wanted: Sequence[str], heard: Sequence[str]) -> float:
        """The edit distance whose costs are features."""
        row = [0.0]
        for phone in heard:
            row.append(row[-1] + self._gap[phone])
        for own in wanted:
            above, lost = row, self._gap[own]
            row = [above[0] + lost]
            for index, phone in enumerate(heard):
                swapped = above[index] + self._costs[own, phone]
                row.append(min(swapped, above[index + 1] + lost, row[-1] + self._gap[phone]))
        return row[-1]

    def _cost(self, wanted: str, heard: str) -> float:
        language = self._language
        if language.kinds[wanted] != language.kinds[heard]:
            return self._gap[wanted] + self._gap[heard]
        same = len({language.class_ids[language.phone_ids[p]] for p in (wanted, heard)}) == 1
        # A table of features may not tell two phones apart, but they are still two.
        return max(len(changed_features(wanted, heard, language)), not same)


def _phrases(reading: Reading) -> list[list[Phone]]:
    """Kept words that run together, since a phone may be heard just across a word's edge."""
    phrases: list[list[Phone]] = []
    for word in reading.kept:
        if not phrases or phrases[-1][-1].end < word.start or len(phrases[-1]) > _PHRASE_PHONES:
            phrases.append([])
        phrases[-1] += word.phones
    return phrases


def _phone_loop(phones: int) -> Graph:
    """Any phones in any order, each of three frames or more."""
    arcs = [(0, 1 + 2 * phone, phone, 1 + phone) for phone in range(phones)]
    for phone in range(phones):
        first, second = 1 + 2 * phone, 2 + 2 * phone
        steps = ((first, second), (second, second), (second, 0))
        arcs += [(source, target, phone, CONTINUES) for source, target in steps]
    weights = np.where(np.arange(len(arcs)) < phones, _NEW_PHONE, 0).astype(np.float32)
    return Graph(1 + 2 * phones, np.array(arcs, np.int32), weights, {0: 0.0}, [])
