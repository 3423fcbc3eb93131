"""The output folder: which files a run writes, and writing them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import soundfile

from clairvoix.data.audio import SAMPLE_RATE, read_audio
from clairvoix.data.files import replacing, write_jsonl, write_text
from clairvoix.data.outputs import check_free, claiming, written_in
from clairvoix.data.tables import write_table
from clairvoix.data.utterance import Utterance
from clairvoix.errors import UserError
from clairvoix.lang.lexicon import Pronunciation, format_lexicon
from clairvoix.model import Model
from clairvoix.reading.result import Result
from clairvoix.reading.trimming import trim_audio
from clairvoix.report import alignments
from clairvoix.report.lines import speaker_rows, utterance_line
from clairvoix.report.page import write_page
from clairvoix.speakers import SpeakerResult

_ALWAYS = ("utterances.jsonl", "guessed_words.txt", "textgrids/{}.TextGrid")
_SCORED = ("speakers.csv", "report.html")
FORMATS = {
    "ctm": ("words.ctm", "phones.ctm"),
    "lbl": ("lbl/{}.lbl",),
    "lhotse": ("cuts.jsonl.gz",),
    "trimmed": ("trimmed/{}.wav",),
}
_MAX_STEM_BYTES = 180


def check_outputs(
    folder: Path, utterances: Sequence[Utterance], scored: bool, formats: Sequence[str]
) -> None:
    """Refuses, before any work, a folder that cannot take the results without a loss."""
    check_free(folder, _names(file_stems(utterances).values(), scored, formats))
    replaced = {path.resolve() for path in written_in(folder)}
    for utterance in utterances:
        if replaced and Path(utterance.file).resolve() in replaced:
            raise UserError(f"writing to {folder} would delete the input {utterance.file}")


def write_outputs(
    folder: Path,
    results: Sequence[Result],
    speakers: Sequence[SpeakerResult] | None,
    guessed: Mapping[str, list[Pronunciation]],
    model: Model,
    formats: Sequence[str] = (),
) -> None:
    """`speakers` is None for a run that only aligned."""
    scored, notice = speakers is not None, model.notice
    stems = file_stems([result.utterance for result in results])
    aligned = {stems[result.utterance.id]: result for result in results if result.status != "error"}
    with claiming(folder, _names(aligned, scored, formats)):
        write_jsonl(
            folder / "utterances.jsonl", (utterance_line(r, scored, notice) for r in results)
        )
        write_text(folder / "guessed_words.txt", format_lexicon(guessed))
        _write_alignments(folder, aligned, formats, notice)
        if speakers is not None:
            rows = speaker_rows(speakers, model)
            write_table(folder / "speakers.csv", rows, list(rows[0]) if rows else [])
            write_page(folder / "report.html", results, speakers, model)


def _write_alignments(
    folder: Path, aligned: dict[str, Result], formats: Sequence[str], notice: str | None
) -> None:
    for stem, result in aligned.items():
        alignments.write_textgrid(folder / f"textgrids/{stem}.TextGrid", result.reading, notice)
        if "lbl" in formats:
            alignments.write_lbl(folder / f"lbl/{stem}.lbl", result.reading, notice)
        if "trimmed" in formats:
            _write_trimmed(folder / f"trimmed/{stem}.wav", result, notice)
    if "ctm" in formats:
        for name, tier in (
            ("words", alignments.word_intervals),
            ("phones", alignments.phone_intervals),
        ):
            recordings = {stem: tier(result.reading) for stem, result in aligned.items()}
            alignments.write_ctm(folder / f"{name}.ctm", recordings, notice)
    if "lhotse" in formats:
        alignments.write_lhotse(folder / "cuts.jsonl.gz", list(aligned.values()), notice)


def file_stems(utterances: Sequence[Utterance]) -> dict[str, str]:
    """For each id, a name that is safe in a path or a CTM, and unique in any case."""
    stems: dict[str, str] = {}
    taken: set[str] = set()
    for utterance in utterances:
        safe = re.sub(r'^\.|[\s/\\:*?"<>|\x00-\x1f]', "_", utterance.id)
        stem = base = safe.encode()[:_MAX_STEM_BYTES].decode(errors="ignore")
        number = 1
        while stem.casefold() in taken:
            number += 1
            stem = f"{base}~{number}"
        taken.add(stem.casefold())
        stems[utterance.id] = stem
    return stems


def _names(stems: Iterable[str], scored: bool, formats: Sequence[str]) -> list[str]:
    patterns = [*_ALWAYS, *_SCORED * scored, *(name for kind in formats for name in FORMATS[kind])]
    each = [pattern.format(stem) for stem in stems for pattern in patterns if "{}" in pattern]
    return [pattern for pattern in patterns if "{}" not in pattern] + each


def _write_trimmed(path: Path, result: Result, notice: str | None) -> None:
    samples = trim_audio(read_audio(result.utterance).samples, result.reading)
    with replacing(path) as partial, soundfile.SoundFile(partial, "w", SAMPLE_RATE, 1) as file:
        if notice:
            file.comment = notice
        file.write(samples.clip(-1, 1))
