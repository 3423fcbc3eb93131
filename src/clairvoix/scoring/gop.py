"""Goodness of pronunciation, and the rest of what the scorer knows about each phone of a prompt."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from clairvoix.classifier.evidence import UtteranceEvidence
from clairvoix.lang.language import Language
from clairvoix.reading.reading import Reading, Word

OWN_VALUES = 13
_FLOOR = -8.0


@dataclass(frozen=True)
class PhoneFacts:
    """A row for each phone of the prompt, in the prompt's order, skipped words included."""

    phones: np.ndarray
    positions: np.ndarray
    values: np.ndarray  # `OWN_VALUES`, then the mean log posterior of every phone.


def goodness(log_posteriors: np.ndarray, phones: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each phone's mean log posterior, and its lead over the best other phone."""
    rows = np.arange(len(phones))
    own = log_posteriors[rows, phones]
    others = log_posteriors.copy()
    others[rows, phones] = -np.inf
    return own, own - others.max(axis=1)


def phone_facts(reading: Reading, evidence: UtteranceEvidence, language: Language) -> PhoneFacts:
    entries = reading.by_position
    phones = np.array([language.phone_ids[p.phone] for entry in entries for p in entry.phones])
    lengths = [len(entry.phones) for entry in entries]
    firsts = np.cumsum([0, *lengths])
    heard = [firsts[w.position or 0] + n for w in reading.kept for n in range(len(w.phones))]
    # A skipped phone looks like one that was not heard at all.
    log_posteriors = np.full((len(phones), len(language.phones)), -np.log(len(language.phones)))
    log_posteriors[np.arange(len(phones)), phones] = _FLOOR
    log_posteriors[heard] = np.maximum(evidence.log_posteriors, _FLOOR)
    posterior = np.zeros(len(phones))
    posterior[heard] = evidence.posteriors[np.arange(len(heard)), phones[heard]]
    own, lead = goodness(log_posteriors, phones)
    neighbours = np.pad(own, 1, mode="edge")
    timing = np.zeros((len(phones), OWN_VALUES - 5))
    timing[heard] = np.reshape(_timing(reading), (len(heard), timing.shape[1]))
    columns = [own, lead, posterior, neighbours[:-2], neighbours[2:], timing, log_posteriors]
    positions = np.repeat(np.arange(len(entries)), lengths)
    return PhoneFacts(phones, positions, np.column_stack(columns).astype(np.float32))


def _timing(reading: Reading) -> list[list[float]]:
    """Per kept phone: its duration, the aligner's view of it, and what surrounds its word."""
    attempts = Counter(word.position for word in reading.words)
    rows = []
    previous: Word | None = None
    for word in reading.kept:
        hesitation = word.start - previous.end if previous else 0.0
        previous = word
        rows += [
            [
                np.log((phone.end - phone.start) / 0.03),
                phone.confidence,
                phone.fit,
                index == 0,
                index == len(word.phones) - 1,
                np.log1p(10 * hesitation),
                word.miscue == "substitution",
                attempts[word.position] > 1,
            ]
            for index, phone in enumerate(word.phones)
        ]
    return rows
