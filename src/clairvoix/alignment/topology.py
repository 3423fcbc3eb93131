"""The HMM states of each phone, and the columns of the score matrix that a search reads."""

from dataclasses import dataclass

import numpy as np

STATES_PER_PHONE = 3
_TRACE = 0.1
_GROSS_MISFIT = 3.0
_BREAK_EVEN_MISFIT = 4.0  # Beyond this, a lenient state scores below unknown speech.


@dataclass(frozen=True)
class Columns:
    """One per HMM state; the same again, scored leniently; unknown speech; any sound."""

    phones: int

    @property
    def states(self) -> int:
        return self.phones * STATES_PER_PHONE

    @property
    def unknown(self) -> int:
        return 2 * self.states

    @property
    def anything(self) -> int:
        return 2 * self.states + 1

    def of_phone(self, phone: int, lenient: bool = False) -> range:
        first = phone * STATES_PER_PHONE + lenient * self.states
        return range(first, first + STATES_PER_PHONE)


def row_maxima(values: np.ndarray) -> np.ndarray:
    """NumPy finds where a short row's maximum is several times faster than what it is."""
    return values[np.arange(len(values)), values.argmax(axis=1)]


def search_scores(
    likelihoods: np.ndarray, scale: float, penalty: float, forgiveness: float
) -> np.ndarray:
    """Frames by columns, from the log-likelihoods of the HMM states.

    Unknown speech scores as the best speech state does, less a penalty. So does a lenient state,
    give or take a trace of its own score: enough to align whatever stands in a word's place to
    that word's phones. `forgiveness` is the share of a phone's gross misfit that is waived, so
    that a mispronounced stretch does not drive the search to explain it by miscues.
    """
    frames, states = likelihoods.shape
    best = row_maxima(likelihoods[:, STATES_PER_PHONE:])[:, None]
    scores = np.empty((frames, 2 * states + 2), dtype=np.float32)
    scores[:, :states] = likelihoods
    lenient = np.multiply(likelihoods, _TRACE, out=scores[:, states:-2])
    lenient += (1 - _TRACE) * best + _TRACE * _BREAK_EVEN_MISFIT - penalty
    scores[:, -2:-1] = best - penalty
    scores[:, -1] = row_maxima(likelihoods) - penalty
    if forgiveness:
        speech = scores[:, STATES_PER_PHONE:states]
        np.maximum(
            speech, (1 - forgiveness) * speech + forgiveness * (best - _GROSS_MISFIT), out=speech
        )
    scores *= scale
    return scores
