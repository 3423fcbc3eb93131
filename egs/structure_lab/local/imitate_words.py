"""Stage 3: one speaker's structure and a few of another's sounds, turned into speech by WORLD."""

from dataclasses import dataclass
from functools import partial
from types import ModuleType

import numpy as np
import soundfile
from corpora import cut_words, natives
from readers import HELD_OUT, Reader
from scipy.optimize import minimize
from settings import Settings
from streams import joint_structure, stream_gaussians

from clairvoix.data.audio import SAMPLE_RATE
from clairvoix.data.files import replacing
from clairvoix.data.tables import markdown_table
from clairvoix.errors import UserError
from clairvoix.reading.reading import Word
from clairvoix.recipe.experiment import Experiment, run_stage
from clairvoix.structure.gaussians import Gaussians
from clairvoix.structure.maps import plane_coordinates, turned_toward
from clairvoix.structure.structures import contrast_distances, substance_distances
from clairvoix.workers import map_in_workers

_FRAME_RATE, _CEPSTRA, _EVENTS_PER_PHONE = 200, 24, 3
_STREAMS = [slice(first, first + 2) for first in range(0, _CEPSTRA, 2)]
METHODS = ("solved from the structure", "given events alone")


def vocoder() -> ModuleType:
    try:
        import pyworld
    except ImportError as error:
        raise UserError(f"{error}: this stage needs pip install '.[vocoder]'") from error
    return pyworld


@dataclass(frozen=True)
class Analysis:
    pitch: np.ndarray
    cepstra: np.ndarray
    aperiodicity: np.ndarray


def analyse(samples: np.ndarray) -> Analysis:
    world, samples = vocoder(), samples.astype(float)
    pitch, envelope, aperiodicity = world.wav2world(samples, SAMPLE_RATE, frame_period=5.0)
    cepstra = world.code_spectral_envelope(envelope, SAMPLE_RATE, _CEPSTRA)
    return Analysis(pitch, cepstra, aperiodicity)


def synthesise(means: np.ndarray, spans: list[slice], source: Analysis, pitch: float) -> np.ndarray:
    """With the source's timing, voicing and melody, around the median `pitch`."""
    world, times = vocoder(), np.arange(len(source.pitch))
    centres = [(span.start + span.stop - 1) / 2 for span in spans]
    cepstra = np.column_stack([np.interp(times, centres, track) for track in means.T])
    size = 2 * (source.aperiodicity.shape[1] - 1)
    envelope = world.decode_spectral_envelope(cepstra, SAMPLE_RATE, size)
    melody = source.pitch * pitch / median_pitch(source)
    return world.synthesize(melody, envelope, source.aperiodicity, SAMPLE_RATE, 5.0)


def median_pitch(analysis: Analysis) -> float:
    return float(np.median(analysis.pitch[analysis.pitch > 0]))


def event_spans(word: Word) -> list[slice]:
    """Thirds of phones, in the vocoder's frames."""
    times = np.array([word.start, *(phone.end for phone in word.phones)]) - word.start
    places = np.arange(_EVENTS_PER_PHONE * len(word.phones) + 1) / _EVENTS_PER_PHONE
    edges = np.interp(places, range(len(times)), times * _FRAME_RATE).round().astype(int)
    return list(map(slice, edges, edges[1:]))


def solve_means(apart: np.ndarray, given: np.ndarray, known: Gaussians) -> np.ndarray:
    """One stream's means whose root BDs come nearest to `apart`, with the `given` events fixed.

    Every event gets the mean covariance of the known ones. Whitened by that, a root BD is a
    distance in the plane, over the root of 8.
    """
    root = np.linalg.cholesky(known.covariances.mean(axis=0))
    anchors, wanted = known.means @ np.linalg.inv(root).T, apart * np.sqrt(8)
    plane = plane_coordinates(wanted)
    plane -= plane[given].mean(axis=0)
    turn = np.linalg.lstsq(plane[given], turned_toward(plane[given], anchors), rcond=None)[0]
    start = plane @ turn + anchors.mean(axis=0)
    start[given] = anchors

    def stress(flat: np.ndarray) -> tuple[float, np.ndarray]:
        gaps = flat.reshape(-1, 1, 2) - flat.reshape(1, -1, 2)
        lengths = np.linalg.norm(gaps, axis=2)
        slopes = 4 * (((lengths - wanted) / lengths.clip(min=1e-9))[..., None] * gaps).sum(axis=1)
        slopes[given] = 0
        return ((lengths - wanted) ** 2).sum(), slopes.ravel()

    return minimize(stress, start.ravel(), jac=True, method="L-BFGS-B").x.reshape(-1, 2) @ root.T


def imitate(
    source: Analysis, spans: list[slice], given: np.ndarray, known: list[Gaussians]
) -> list[np.ndarray]:
    """The events' means, by each of `METHODS`."""
    structure = joint_structure(stream_gaussians(source.cepstra, spans, _STREAMS))
    (one, other), solved = structure.pairs, []
    for contrasts, own in zip(structure.contrasts, known, strict=True):
        apart = np.zeros((len(spans), len(spans)))
        apart[one, other] = apart[other, one] = contrasts
        solved.append(solve_means(apart, given, own))
    tracks = np.hstack([own.means for own in known]).T
    joined = [np.interp(range(len(spans)), given, track) for track in tracks]
    return [np.hstack(solved), np.column_stack(joined)]


def distances(words: list[list[Gaussians]]) -> np.ndarray:
    """From the first word to the two others: by structure, then by sound."""
    structures = [joint_structure(streams).standardised() for streams in words]
    sounds = np.mean([substance_distances(each, 0) for each in zip(*words, strict=True)], axis=0)
    return np.concatenate([contrast_distances(structures, 0)[0, 1:], sounds[0, 1:]])


def exchange(experiment: Experiment[Settings], pair: tuple[Reader, Reader]) -> list[np.ndarray]:
    """For each word that both say alike, and each direction, the `distances` of each method."""
    heard = {reader.speaker: cut_words(experiment, reader) for reader in pair}
    sayings: dict[tuple[str, ...], list[tuple[str, Analysis, list[slice]]]] = {}
    for speaker, (samples, words) in heard.items():
        for word in words:
            cut = analyse(samples[round(word.start * SAMPLE_RATE) : round(word.end * SAMPLE_RATE)])
            if cut.pitch.any():
                key = (word.word or "", *(phone.phone for phone in word.phones))
                sayings.setdefault(key, []).append((speaker, cut, event_spans(word)))
    trials = []
    for key, both in sayings.items():
        for (name, source, spans), (voice, target, own_spans) in [both, both[::-1]] * (
            len(both) - 1
        ):
            given = (
                np.linspace(0, len(spans) - 1, experiment.settings.given_events).round().astype(int)
            )
            known = stream_gaussians(target.cepstra, [own_spans[n] for n in given], _STREAMS)
            # The given events are the target's by construction, so only the others are judged.
            judged = np.setdiff1d(range(len(spans)), given)
            originals = [(source, spans), (target, own_spans)]
            rows = []
            for method, means in enumerate(imitate(source, spans, given, known)):
                made = synthesise(means, spans, source, median_pitch(target))
                if method == 0:
                    _save(experiment, f"{key[0]}-from-{name}-as-{voice}", made)
                words_heard = [
                    stream_gaussians(each.cepstra, [own[n] for n in judged], _STREAMS)
                    for each, own in [(analyse(made), spans), *originals]
                ]
                rows.append(distances(words_heard))
            trials.append(np.array(rows))
    return trials


def _save(experiment: Experiment[Settings], name: str, samples: np.ndarray) -> None:
    with replacing(experiment.work / f"synthetic/{name}.wav") as path:
        soundfile.write(path, 0.9 * samples / np.abs(samples).max(), SAMPLE_RATE)


def imitate_words(experiment: Experiment[Settings]) -> list[str]:
    vocoder()
    readers, settings = natives(experiment, HELD_OUT), experiment.settings
    women, men = ([r for r in readers if r.sex == sex] for sex in ("female", "male"))
    pairs = list(zip(women, men, strict=False))[: settings.imitation_pairs]
    if not pairs:
        raise UserError("the held-out native readers must include a woman and a man")
    trials = np.array(sum(map_in_workers(partial(exchange, experiment), pairs, experiment.nj), []))
    rows = [
        [method, *(f"{mean:.2f}" for mean in own.mean(axis=0))]
        + [f"{np.mean(own[:, 0] < own[:, 1]):.0%}", f"{np.mean(own[:, 3] < own[:, 2]):.0%}"]
        for method, own in zip(METHODS, trials.swapaxes(0, 1), strict=True)
    ]
    header = ["Means", "Structure to source", "to target", "Sound to source", "to target"]
    return [
        "## Structure to speech",
        f"{len(trials)} **synthesised** words, between {len(pairs)} pairs of a woman and a man. "
        "Each is analysed again, and its distances to the source's and the target's real word are "
        "measured on the events that were not given. Unrelated structures lie 1.41 apart.",
        markdown_table([*header, "Structure nearer source", "Sound nearer target"], rows),
    ]


if __name__ == "__main__":
    run_stage(Settings, imitate_words)
