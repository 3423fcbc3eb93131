"""Utterances as Lhotse cuts, and back."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lhotse import AudioSource, CutSet, MonoCut, MultiCut, Recording, SupervisionSegment

from clairvoix.data.audio import audio_info, source_of
from clairvoix.data.files import locate, replacing
from clairvoix.data.utterance import Utterance
from clairvoix.errors import UserError


def to_cut(utterance: Utterance) -> Any:
    """Reads the audio's header, so it fails on a file that is missing or damaged."""
    path = Path(utterance.file).absolute()
    info = audio_info(source_of(utterance) if utterance.piped else path)
    seconds = info.frames / info.rate
    duration = min(seconds - utterance.start, utterance.duration or seconds)
    if duration <= 0:
        raise UserError(f"{path} holds no audio after {utterance.start:g} s")
    channels = list(range(info.channels))
    source = AudioSource("file", channels, str(path))
    if utterance.piped:
        source = AudioSource("command", channels, utterance.file.removesuffix("|"))
    recording = Recording(utterance.id, [source], info.rate, info.frames, seconds)
    whole = channels if len(channels) > 1 else 0
    channel = whole if utterance.channel is None else utterance.channel
    supervision = SupervisionSegment(
        utterance.id,
        recording.id,
        start=0.0,
        duration=duration,
        channel=channel,
        text=utterance.text,
        speaker=utterance.speaker,
        custom={
            "session": utterance.session,
            "task": utterance.task,
            "held_out": utterance.held_out,
        },
    )
    kind = MultiCut if isinstance(channel, list) else MonoCut
    return kind(
        utterance.id, utterance.start, duration, channel, [supervision], recording=recording
    )


def write_cuts(path: Path, cuts: Iterable[Any]) -> None:
    with replacing(path) as partial:
        CutSet.from_cuts(cuts).to_file(partial)


def read_cuts(path: Path) -> list[Utterance]:
    """One utterance per supervision, or per cut that has none."""
    try:
        # An absolute path: Lhotse would run a name that starts with "pipe:".
        cuts = list(CutSet.from_file(path.absolute()))
        return [utterance for cut in cuts for utterance in _from_cut(cut, path.parent)]
    except Exception as error:  # Lhotse raises all kinds on a manifest of another type.
        raise UserError(f"{path} is not a Lhotse cut manifest: {error}") from error


def _from_cut(cut: Any, folder: Path) -> list[Utterance]:
    recording = cut.recording if isinstance(cut, MonoCut | MultiCut) else None
    sources = recording.sources if recording else []
    # Other sources are commands and addresses, which we neither run nor fetch.
    if not recording or len(sources) != 1 or sources[0].type != "file" or recording.transforms:
        problem = f"cut {cut.id} is not a plain stretch of one audio file; save its audio first"
        return [Utterance(cut.id, "", cut.id, problem=problem)]
    whole = SupervisionSegment(cut.id, recording.id, 0.0, cut.duration, cut.channel)

    def channel(part: Any) -> int | None:
        """In a conversation each speaker has a channel, which need not be the loudest."""
        own = cut.channel if isinstance(cut, MonoCut) else part.channel
        first, *others = own if isinstance(own, list) else [own]
        return None if others else sources[0].channels.index(first)

    return [
        Utterance(
            id=part.id if len(cut.supervisions) > 1 else cut.id,
            file=str(locate(sources[0].source, Path(), folder)),
            speaker=str(part.speaker or cut.id),
            text=part.text,
            session=str((part.custom or {}).get("session", "")),
            task=str((part.custom or {}).get("task", "")),
            start=max(0.0, cut.start + part.start),
            duration=part.duration,
            channel=channel(part),
            held_out=bool((part.custom or {}).get("held_out")),
        )
        for part in cut.supervisions or [whole]
    ]
