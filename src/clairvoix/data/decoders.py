"""Audio files as blocks of samples. What a file holds picks its decoder, never its name."""

import io
import itertools
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO, Protocol

import numpy as np
import soundfile

from clairvoix.errors import UserError

_BLOCK_FRAMES = 2**20
_UNKNOWN_LENGTH = 2**63 - 1
# Streaming recorders leave a size near 2**31 or 2**32 in the header, which is no sign of a cut.
_OPEN_ENDED_BYTES = 0x7F00_0000
_LONGEST_OGG_PAGE = 65_307
# No playlists: FFmpeg would open the files and addresses that they name.
_AV_OPTIONS = {"format_whitelist": "mp3,mov,aac,matroska,flac,wav", "protocol_whitelist": "none"}
_WARM_UP_SECONDS = 1.0  # A lossy frame depends on those before it.
_PADDING_SECONDS = 0.25  # How much a container's length may exceed its sound's.


@dataclass(frozen=True)
class Source:
    """A file, or its bytes in memory with a name for messages."""

    name: str
    content: bytes | None = None

    def open(self) -> BinaryIO:
        return open(self.name, "rb") if self.content is None else io.BytesIO(self.content)

    def cut_off(self) -> UserError:
        return UserError(f"{self.name} is cut off or damaged: some of its sound is missing")


class Decoder(Protocol):
    rate: int
    channels: int
    frames: int | None  # None: the header does not say.

    def blocks(self, first: int, last: int) -> Iterator[np.ndarray]:
        """Frames by channels, from `first` up to `last` or the end."""


def open_decoder(source: Source) -> Decoder:
    if source.content is None and not os.path.isfile(source.name):
        raise UserError(f"{source.name} does not exist")
    try:
        with source.open() as file:
            if not file.read(1):
                raise UserError(f"{source.name} is not readable audio: it is empty")
    except OSError as error:
        raise UserError(f"cannot read {source.name}: {error.strerror}") from error
    try:
        plain = _Sndfile(source)
    except soundfile.LibsndfileError:
        return _Ffmpeg(source)
    return plain if plain.frames is not None else _Ffmpeg(source)


class _Sndfile:
    def __init__(self, source: Source) -> None:
        self._source = source
        with self._open() as sound:
            self.rate: int = sound.samplerate
            self.channels: int = sound.channels
            # libsndfile guesses an MP3's length from its first frames, and stops reading there.
            known = sound.frames != _UNKNOWN_LENGTH and not sound.subtype.startswith("MPEG")
            self.frames: int | None = sound.frames if known else None
            if self._lacks_bytes(sound):
                raise source.cut_off()

    def blocks(self, first: int, last: int) -> Iterator[np.ndarray]:
        try:
            with self._open() as sound:
                last = min(last, sound.frames)
                if 0 < first < last and sound.seekable():
                    sound.seek(first)
                elif first < last:
                    sound.read(first, "float32")
                for position in range(first, last, _BLOCK_FRAMES):
                    wanted = min(_BLOCK_FRAMES, last - position)
                    block = sound.read(wanted, "float32", always_2d=True)
                    if len(block) < wanted:
                        raise self._source.cut_off()
                    yield block
        except soundfile.LibsndfileError as error:
            raise self._source.cut_off() from error

    def _open(self) -> Any:
        name, content = self._source.name, self._source.content
        return soundfile.SoundFile(
            os.open(name, os.O_RDONLY) if content is None else io.BytesIO(content)
        )

    def _lacks_bytes(self, sound: Any) -> bool:
        """libsndfile reads whatever is left. One byte lost midway turns the rest into noise."""
        with self._source.open() as file:
            if sound.format == "NIST":
                declared = re.search(rb"sample_count -i (\d+)", file.read(1024))
                return declared is not None and sound.frames < int(declared[1])
            if sound.format == "OGG":
                return _ends_inside_a_page(file)
        pattern = r"^ *(?:data|SSND|Riff size) +: (\d+) \(should be (\d+)\)"
        sizes = re.search(pattern, sound.extra_info, re.MULTILINE)
        return sizes is not None and int(sizes[2]) < int(sizes[1]) < _OPEN_ENDED_BYTES


def _ends_inside_a_page(ogg: BinaryIO) -> bool:
    """Ogg states no length, and a whole file may lack the mark that ends a stream."""
    ogg.seek(max(0, ogg.seek(0, os.SEEK_END) - _LONGEST_OGG_PAGE))
    tail = ogg.read()
    page = tail[tail.rfind(b"OggS") :]
    # Byte 26 counts the page's segments, and their sizes follow it.
    return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])


class _Ffmpeg:
    def __init__(self, source: Source) -> None:
        import av

        self._source = source
        try:
            with source.open() as file, av.open(file, "r", options=_AV_OPTIONS) as container:
                stream = container.streams.audio[0]
                # A header can be wrong about these, as with AAC that doubles its rate.
                frame = next(container.decode(stream))
                self.rate: int = frame.sample_rate
                self.channels: int = len(frame.layout.channels)
                self._layout, self._origin = frame.layout.name, frame.time or 0.0
                seconds = _stated_seconds(container, stream)
        except (av.FFmpegError, OSError, ValueError, IndexError, StopIteration) as error:
            raise UserError(
                f"{source.name} is not readable audio: it is cut off, or not WAV, FLAC, MP3, Ogg, "
                "Opus, M4A, WebM, AIFF or uncompressed SPHERE"
            ) from error
        self.frames: int | None = round(seconds * self.rate) if seconds else None

    def blocks(self, first: int, last: int) -> Iterator[np.ndarray]:
        import av

        position = 0
        try:
            for start, block in self._decode(first / self.rate - _WARM_UP_SECONDS):
                position = start + len(block)
                if position > first:
                    yield block[max(0, first - start) : last - start]
                if position >= last:
                    return
        except (av.FFmpegError, ValueError) as error:
            raise self._source.cut_off() from error
        if self.frames and max(first, position) < self.frames - _PADDING_SECONDS * self.rate:
            raise self._source.cut_off()

    def _decode(self, seconds: float) -> Iterator[tuple[int, np.ndarray]]:
        """Blocks from that time or a little before, each with the number of its first frame."""
        import av

        to_float = av.AudioResampler("fltp", self._layout, self.rate, frame_size=self.rate)
        # An open file, not a name: FFmpeg would read a name such as "tcp:x.m4a" as an address.
        with self._source.open() as file, av.open(file, "r", options=_AV_OPTIONS) as container:
            stream = container.streams.audio[0]
            if seconds > 0 and stream.time_base:
                container.seek(round((self._origin + seconds) / stream.time_base), stream=stream)
            position = None
            for frame in itertools.chain(container.decode(stream), [None]):
                if position is None:
                    time = frame.time if frame and frame.time else self._origin
                    position = round((time - self._origin) * self.rate)
                for converted in to_float.resample(frame):
                    yield position, converted.to_ndarray().T
                    position += converted.samples


def _stated_seconds(container: Any, stream: Any) -> float | None:
    """None where FFmpeg's figure is a guess from the bit rate, or may be a video's length."""
    kind = container.format.name
    # Only an MP3 with the encoder's header, which counts its frames, has a start time.
    if kind in ("aac", "wav") or (kind == "mp3" and not stream.start_time):
        return None
    if stream.duration:
        return float(stream.duration * stream.time_base)
    if container.duration and len(container.streams) == 1:
        return (container.duration - max(0, container.start_time or 0)) / 1e6
    return None
