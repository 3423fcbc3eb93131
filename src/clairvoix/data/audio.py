"""Any recording as one channel at 16 kHz."""

import functools
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soxr

from clairvoix.data.decoders import Decoder, Source, open_decoder
from clairvoix.data.utterance import Utterance
from clairvoix.errors import UserError

SAMPLE_RATE = 16_000
MAX_HOURS = 3
MIN_SECONDS = 0.1
AUDIO_SUFFIXES = {
    *".wav .flac .mp3 .ogg .oga .opus .sph .aif .aiff .caf .m4a .mp4 .3gp .aac .webm".split(),
    *".wma .amr".split(),  # We cannot read these, but to pass over them would lose recordings.
}
_OVERSHOOT_SECONDS = 0.5  # How far a segment may run past its file's end, as in Kaldi.
_LARGEST_SAMPLE = 2.0**32


@dataclass(frozen=True)
class AudioInfo:
    rate: int
    frames: int
    channels: int


@dataclass(frozen=True)
class Audio:
    samples: np.ndarray
    clipped_share: float = 0.0  # Measured before resampling, which hides clipping.


def audio_info(source: Path | Source) -> AudioInfo:
    """From the header if it says; otherwise the file is decoded."""
    decoder = open_decoder(source if isinstance(source, Source) else Source(str(source)))
    frames = decoder.frames or sum(map(len, decoder.blocks(0, 2**62)))
    return AudioInfo(decoder.rate, frames, decoder.channels)


def source_of(utterance: Utterance) -> Source:
    return Source(utterance.file, command_output(utterance.file) if utterance.piped else None)


@functools.lru_cache(maxsize=1)  # The segments of one recording follow each other.
def command_output(entry: str) -> bytes:
    """What a `wav.scp` entry that ends in `|` prints."""
    shell = ["bash", "-o", "pipefail", "-c", entry.removesuffix("|")]
    run = subprocess.run(shell, stdin=subprocess.DEVNULL, capture_output=True)
    if run.returncode:
        said = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise UserError(f"the command '{entry}' failed with status {run.returncode}. {said}")
    return run.stdout


def read_audio(utterance: Utterance) -> Audio:
    source = source_of(utterance)
    return decode_audio(source, utterance.start, utterance.duration, utterance.channel)


def decode_audio(
    source: Source,
    start: float = 0.0,
    duration: float | None = None,
    channel: int | None = None,
    max_minutes: int = 60 * MAX_HOURS,
) -> Audio:
    """Works block by block, so that only the result is ever whole in memory."""
    decoder = open_decoder(source)
    blocks = functools.partial(_checked_blocks, source.name, decoder, start, duration, max_minutes)
    if channel is None:
        channel = _loudest(blocks()) if decoder.channels > 1 else 0
    elif channel >= decoder.channels:
        raise UserError(f"{source.name} has no channel {channel} (they count from 0)")
    clipping, pieces = _Clipping(), []
    resampler = soxr.ResampleStream(decoder.rate, SAMPLE_RATE, 1)
    for block in blocks():
        samples = np.ascontiguousarray(block[:, channel])
        clipping.add(samples)
        pieces.append(samples if decoder.rate == SAMPLE_RATE else resampler.resample_chunk(samples))
    pieces.append(resampler.resample_chunk(np.empty(0, np.float32), last=True))
    return Audio(np.concatenate(pieces), clipping.share)


def clipped_share(samples: np.ndarray) -> float:
    clipping = _Clipping()
    clipping.add(samples)
    return clipping.share


class _Clipping:
    """The share of samples within 1% of the peak, wherever a later gain has put that peak."""

    def __init__(self) -> None:
        self._count, self._peak = 0, 0.0
        self._highest: list[np.ndarray] = []

    def add(self, samples: np.ndarray) -> None:
        magnitudes = np.abs(samples)
        self._count += len(samples)
        self._peak = max(self._peak, float(magnitudes.max()))
        self._highest.append(magnitudes[magnitudes > 0.99 * self._peak])

    @property
    def share(self) -> float:
        return int((np.concatenate(self._highest) > 0.99 * self._peak).sum()) / self._count


def _loudest(blocks: Iterable[np.ndarray]) -> int:
    """A mix would cancel opposite phases, and add a dead channel's noise."""
    # The variance, since a dead channel may sit at a constant voltage.
    energies = [len(block) * np.ascontiguousarray(block.T).var(axis=1) for block in blocks]
    return int(np.sum(energies, axis=0).argmax())


def _checked_blocks(
    name: str, decoder: Decoder, start: float, duration: float | None, max_minutes: int
) -> Iterator[np.ndarray]:
    limit = f"{max_minutes // 60} hours" if max_minutes > 60 else f"{max_minutes} minutes"
    too_long = UserError(f"{name} is longer than the limit of {limit}; cut it into parts")
    rate, frames = decoder.rate, 0
    first, most = round(start * rate), 60 * max_minutes * rate
    wanted = most + 1 if duration is None else min(most + 1, round(duration * rate))
    if decoder.frames is not None and min(wanted, decoder.frames - first) > most:
        raise too_long
    for block in decoder.blocks(first, first + wanted):
        frames += len(block)
        if frames > most:
            raise too_long
        if len(block):
            if not np.abs(block).max() < _LARGEST_SAMPLE:  # NaN fails every comparison.
                raise UserError(f"{name} has samples that are not numbers, or far too large")
            yield block
    if duration is not None and frames / rate < duration - _OVERSHOOT_SECONDS:
        raise UserError(f"{name} ends before its segment does, at {start + duration:g} s")
    if frames < MIN_SECONDS * rate:
        raise UserError(f"{name} holds under {MIN_SECONDS} s of audio")
