"""Alignments in other tools' formats."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from clairvoix.data.alignments import Interval
from clairvoix.data.files import write_text
from clairvoix.features.mel import FRAME_RATE
from clairvoix.reading.reading import Reading
from clairvoix.reading.result import Result
from clairvoix.report.textgrid import format_textgrid

INSERTED = "<unk>"


def word_intervals(reading: Reading) -> list[Interval]:
    """A word that was broken off ends in a hyphen, as in transcripts."""
    return [
        Interval(
            word.start, word.end, (word.word or INSERTED) + "-" * (word.miscue == "truncation")
        )
        for word in reading.words
    ]


def phone_intervals(reading: Reading) -> list[Interval]:
    return [
        interval
        for word in reading.words
        for interval in [Interval(phone.start, phone.end, phone.phone) for phone in word.phones]
        or [Interval(word.start, word.end, INSERTED)]
    ]


def write_textgrid(path: Path, reading: Reading, notice: str | None) -> None:
    seconds = reading.frames / FRAME_RATE
    miscues = [Interval(word.start, word.end, word.miscue) for word in reading.words if word.miscue]
    tiers = {
        "words": word_intervals(reading),
        "phones": phone_intervals(reading),
        "miscues": miscues
        + [Interval(event.start, event.end, event.kind) for event in reading.events],
    }
    if notice:
        tiers["notice"] = [Interval(0.0, seconds, notice)]
    write_text(path, format_textgrid(tiers, seconds))


def write_ctm(path: Path, recordings: dict[str, list[Interval]], notice: str | None) -> None:
    lines = [
        f"{name} 1 {start:.2f} {end - start:.2f} {label}\n"
        for name, intervals in recordings.items()
        for start, end, label in intervals
    ]
    write_text(path, "".join([f";; {notice}\n"] * bool(notice) + lines))


def write_lbl(path: Path, reading: Reading, notice: str | None) -> None:
    def intervals() -> Iterator[Interval]:
        yield Interval(0.0, 0.0, "[new_sentence]")
        if notice:  # The format has no comments.
            yield Interval(0.0, 0.0, "[model_trained_on_synthetic_speech]")
        time, seconds = 0.0, reading.frames / FRAME_RATE
        for interval in [*phone_intervals(reading), Interval(seconds, seconds, "")]:
            if interval.start > time:
                yield Interval(time, interval.start, "[pause]")
            if interval.label:
                yield interval
            time = interval.end

    write_text(
        path, "".join(f"{start:.2f} {end:.2f} {label}\n" for start, end, label in intervals())
    )


def write_lhotse(path: Path, results: Sequence[Result], notice: str | None) -> None:
    from lhotse.supervision import AlignmentItem

    from clairvoix.data.manifests import to_cut, write_cuts

    cuts = [to_cut(result.utterance) for result in results]
    for cut, result in zip(cuts, results, strict=True):
        tiers = {"word": word_intervals(result.reading), "phone": phone_intervals(result.reading)}
        supervision = cut.supervisions[0]
        supervision.custom |= {"status": result.status} | ({"notice": notice} if notice else {})
        # Lhotse counts an alignment's times from the start of the recording, not of the cut.
        supervision.alignment = {
            tier: [
                AlignmentItem(label, cut.start + a, round(b - a, 2)) for a, b, label in intervals
            ]
            for tier, intervals in tiers.items()
        }
    write_cuts(path, cuts)
