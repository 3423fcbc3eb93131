"""Any recording as one channel at 16 kHz."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import soxr

from clairvoix.data.utterance import Utterance
from clairvoix.errors import UserError

SAMPLE_RATE = 16_000
MAX_HOURS = 3
MIN_SECONDS = 0.1
_AV_SUFFIXES = {".m4a", ".mp4", ".aac", ".webm"}  # libsndfile does not read these.
AUDIO_SUFFIXES = {".wav", ".flac", ".mp3", ".ogg", ".opus", ".sph", ".aif", ".aiff", *_AV_SUFFIXES}


@dataclass(frozen=True)
class AudioInfo:
    rate: int
    frames: int
    channels: int


@dataclass(frozen=True)
class Audio:
    samples: np.ndarray
    clipped_share: float = 0.0  # Measured before resampling, which hides clipping.


def audio_info(path: Path) -> AudioInfo:
    if not path.is_file():
        raise UserError(f"{path} does not exist")
    if path.suffix.lower() in _AV_SUFFIXES:
        samples, rate = _decode_with_av(path)
        return AudioInfo(rate, *samples.shape)
    try:
        info = soundfile.info(path)
    except soundfile.LibsndfileError as error:
        raise UserError(f"{path} is not readable audio: {error.error_string}") from error
    if _lacks_bytes(path, info.format, info.frames, info.extra_info):
        raise UserError(f"{path} is cut off or damaged: it is shorter than its header says")
    return AudioInfo(info.samplerate, info.frames, info.channels)


def _lacks_bytes(path: Path, kind: str, frames: int, log: str) -> bool:
    """libsndfile reads whatever is left. One byte lost midway turns the rest into loud noise."""
    if kind == "NIST":
        with path.open("rb") as file:
            declared = re.search(rb"sample_count -i (\d+)", file.read(1024))
        return declared is not None and frames < int(declared[1])
    sizes = re.search(r"^data : (\d+) \(should be (\d+)\)", log, re.MULTILINE)
    # Streaming recorders leave a size near 2**31 or 2**32 in the header, which is no sign of a cut.
    return sizes is not None and int(sizes[2]) < int(sizes[1]) < 0x7FFF_0000


def read_audio(utterance: Utterance) -> Audio:
    path = Path(utterance.file)
    channels, rate = _read_channels(path, utterance.start, utterance.duration)
    if len(channels) < MIN_SECONDS * rate:
        raise UserError(f"{path} holds under {MIN_SECONDS} s of audio")
    if not np.isfinite(channels).all():
        raise UserError(f"{path} has samples that are not numbers")
    channel = utterance.channel
    if channel is None:
        # A mix would cancel opposite phases, and add a dead channel's noise.
        channel = int(np.einsum("tc,tc->c", channels, channels).argmax())
    elif channel >= channels.shape[1]:
        raise UserError(f"{path} has no channel {channel} (they count from 0)")
    samples = np.ascontiguousarray(channels[:, channel])
    resampled = samples if rate == SAMPLE_RATE else soxr.resample(samples, rate, SAMPLE_RATE)
    return Audio(resampled, clipped_share(samples))


def clipped_share(samples: np.ndarray) -> float:
    """The share of samples within 1% of the peak, wherever a later gain has put that peak."""
    magnitudes = np.abs(samples)
    return float(np.mean(magnitudes > 0.99 * magnitudes.max()))


def _read_channels(path: Path, start: float, duration: float | None) -> tuple[np.ndarray, int]:
    def span(rate: int, frames: int) -> slice:
        first = round(start * rate)
        last = frames if duration is None else min(frames, first + round(duration * rate))
        _refuse_if_too_long(path, (last - first) / rate)
        return slice(first, max(first, last))

    if path.suffix.lower() in _AV_SUFFIXES:
        samples, rate = _decode_with_av(path)
        return samples[span(rate, len(samples))], rate
    info = audio_info(path)
    wanted = span(info.rate, info.frames)
    try:
        return soundfile.read(
            path, start=wanted.start, stop=wanted.stop, dtype="float32", always_2d=True
        )
    except soundfile.LibsndfileError as error:
        raise UserError(f"{path} is damaged: {error.error_string}") from error


def _refuse_if_too_long(path: Path, seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise UserError(f"{path} is longer than the limit of {MAX_HOURS} hours")


def _decode_with_av(path: Path) -> tuple[np.ndarray, int]:
    import av

    try:
        # An open file, not a name: FFmpeg would read a name such as "tcp:x.m4a" as an address.
        with path.open("rb") as file, av.open(file, "r") as container:
            _refuse_if_too_long(path, (container.duration or 0) / av.time_base)
            to_float = av.AudioResampler(format="fltp")
            frames = [
                out for frame in container.decode(audio=0) for out in to_float.resample(frame)
            ]
    except (av.FFmpegError, OSError, IndexError) as error:
        raise UserError(f"{path} is not readable audio: {error}") from error
    if not frames:
        raise UserError(f"{path} holds no audio")
    return np.concatenate([frame.to_ndarray() for frame in frames], axis=1).T, frames[0].sample_rate
