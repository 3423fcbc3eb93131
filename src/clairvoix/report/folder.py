"""The output folder: which files a run writes, and writing them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import soundfile

from clairvoix.config import ReportConfig
from clairvoix.data.audio import SAMPLE_RATE, read_audio
from clairvoix.data.files import replacing, write_json, write_jsonl, write_text
from clairvoix.data.outputs import check_free, claiming
from clairvoix.data.ratings import Rating
from clairvoix.data.tables import write_table
from clairvoix.data.utterance import Utterance
from clairvoix.lang.lexicon import Pronunciation, format_lexicon
from clairvoix.model import Model
from clairvoix.reading.result import Result
from clairvoix.reading.trimming import trim_audio
from clairvoix.report import alignments
from clairvoix.report.languages import default_language
from clairvoix.report.lines import (
    change_table,
    run_record,
    speaker_line,
    speaker_rows,
    utterance_line,
)
from clairvoix.report.names import AUDIO, ReportNames
from clairvoix.report.pages import report_files
from clairvoix.report.terms import Terms
from clairvoix.report.wording import load_wording
from clairvoix.speakers import SpeakerResult

_ALWAYS = ("utterances.jsonl", "guessed_words.txt", "textgrids/{}.TextGrid")
_SCORED = ("speakers.csv", "speakers.jsonl", "changes.csv", "run.json")
FORMATS = {
    "audio": (AUDIO,),
    "ctm": ("words.ctm", "phones.ctm"),
    "lbl": ("lbl/{}.lbl",),
    "lhotse": ("cuts.jsonl.gz",),
    "trimmed": ("trimmed/{}.wav",),
}


def check_outputs(
    folder: Path, utterances: Sequence[Utterance], scored: bool, formats: Sequence[str]
) -> None:
    """Refuses, before any work, a folder that cannot take the results without a loss."""
    names = _names(ReportNames(utterances), scored, formats)
    check_free(folder, names, (utterance.file for utterance in utterances))


def write_outputs(
    folder: Path,
    results: Sequence[Result],
    speakers: Sequence[SpeakerResult] | None,
    guessed: Mapping[str, list[Pronunciation]],
    model: Model,
    formats: Sequence[str] = (),
    language: str | None = None,
    ratings: Mapping[str, Rating] | None = None,
) -> None:
    """`speakers` is None for a run that only aligned. `ratings` are by utterance id."""
    scored, notice = speakers is not None, model.notice
    rated = model.config.ratings.overall if ratings else ()
    names = ReportNames([result.utterance for result in results], rated)
    aligned = {names.recordings[r.utterance.id]: r for r in results if r.status != "error"}
    with claiming(folder, _names(names, scored, formats)):
        write_jsonl(
            folder / "utterances.jsonl", (utterance_line(r, scored, notice) for r in results)
        )
        write_text(folder / "guessed_words.txt", format_lexicon(guessed))
        _write_alignments(folder, aligned, formats, notice)
        if speakers is None:
            return
        language = language or default_language(model.language.code)
        report = ReportConfig(language, audio="audio" in formats)
        _write_speakers(folder, speakers, model)
        write_json(folder / "run.json", run_record(model, report))
        audio = _write_audio(folder, aligned, notice) if report.audio else {}
        terms = Terms(model, load_wording(language))
        for name, text in report_files(terms, results, speakers, ratings or {}, names, audio):
            write_text(folder / name, text)


def _write_speakers(folder: Path, speakers: Sequence[SpeakerResult], model: Model) -> None:
    rows = speaker_rows(speakers, model)
    write_table(folder / "speakers.csv", rows, list(rows[0]) if rows else [])
    write_jsonl(folder / "speakers.jsonl", (speaker_line(own, model) for own in speakers))
    write_table(folder / "changes.csv", *change_table(speakers, model.notice))


def _write_audio(folder: Path, aligned: dict[str, Result], notice: str | None) -> dict[str, str]:
    """What the model heard, so that the words' times hold. Returns each id's file."""
    files = {}
    for stem, result in aligned.items():
        if result.reading.words:
            files[result.utterance.id] = name = AUDIO.format(stem)
            _write_wav(folder / name, read_audio(result.utterance).samples, notice)
    return files


def _write_alignments(
    folder: Path, aligned: dict[str, Result], formats: Sequence[str], notice: str | None
) -> None:
    for stem, result in aligned.items():
        alignments.write_textgrid(folder / f"textgrids/{stem}.TextGrid", result.reading, notice)
        if "lbl" in formats:
            alignments.write_lbl(folder / f"lbl/{stem}.lbl", result.reading, notice)
        if "trimmed" in formats:
            trimmed = trim_audio(read_audio(result.utterance).samples, result.reading)
            _write_wav(folder / f"trimmed/{stem}.wav", trimmed, notice)
    if "ctm" in formats:
        for name, tier in (
            ("words", alignments.word_intervals),
            ("phones", alignments.phone_intervals),
        ):
            recordings = {stem: tier(result.reading) for stem, result in aligned.items()}
            alignments.write_ctm(folder / f"{name}.ctm", recordings, notice)
    if "lhotse" in formats:
        alignments.write_lhotse(folder / "cuts.jsonl.gz", list(aligned.values()), notice)


def _names(names: ReportNames, scored: bool, formats: Sequence[str]) -> list[str]:
    """Every file that the run may write."""
    patterns = [*_ALWAYS, *_SCORED * scored, *(name for kind in formats for name in FORMATS[kind])]
    stems = names.recordings.values()
    each = [pattern.format(stem) for stem in stems for pattern in patterns if "{}" in pattern]
    pages = names.possible() if scored else []
    return [pattern for pattern in patterns if "{}" not in pattern] + each + pages


def _write_wav(path: Path, samples: np.ndarray, notice: str | None) -> None:
    with replacing(path) as partial, soundfile.SoundFile(partial, "w", SAMPLE_RATE, 1) as file:
        if notice:
            file.comment = notice
        file.write(samples.clip(-1, 1))
