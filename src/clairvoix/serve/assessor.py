"""A model kept loaded, which assesses recordings that are held in memory."""

import base64
import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from clairvoix.api import assess_audio
from clairvoix.data.audio import SAMPLE_RATE, Audio, decode_audio
from clairvoix.data.decoders import Source
from clairvoix.data.files import read_text
from clairvoix.errors import UserError
from clairvoix.lang.prompt import make_prompt
from clairvoix.model import Model
from clairvoix.reading.trimming import trim_audio
from clairvoix.report.lines import utterance_line

MAX_MEGABYTES, MAX_MINUTES, MAX_CHARACTERS = 100, 10, 20_000
_OWN_PROMPTS = Path(__file__).parent / "prompts"


class Assessor:
    def __init__(self, model: Model, prompts: Path | None = None) -> None:
        """`prompts` holds one on each line. A fault in it, or in the model, shows here."""
        self._model = model
        # One recording at a time, and always on the thread that has torch's own threads ready.
        self._worker = ThreadPoolExecutor(1)
        self._prompts = self._read_prompts(prompts)
        silence = Audio(np.zeros(SAMPLE_RATE, np.float32))
        any_word = f"a{{{model.language.phones[-1]}}}"
        self._worker.submit(assess_audio, silence, any_word, model).result()

    def describe(self) -> dict[str, Any]:
        return {
            "language": self._model.language.name,
            "code": self._model.language.code,
            "prompts": self._prompts,
            "ratings": asdict(self._model.config.ratings),
            "limits": {
                "megabytes": MAX_MEGABYTES,
                "minutes": MAX_MINUTES,
                "characters": MAX_CHARACTERS,
            },
            "notice": self._model.notice,
        }

    def assess(self, recording: Source, text: str, trimmed: bool) -> dict[str, Any]:
        """A line of `utterances.jsonl`, and if asked, the audio without the discarded attempts."""
        if len(text) > MAX_CHARACTERS:
            raise UserError(f"the text is longer than the limit of {MAX_CHARACTERS} characters")
        return self._worker.submit(self._assess, recording, text, trimmed).result()

    def _assess(self, recording: Source, text: str, trimmed: bool) -> dict[str, Any]:
        audio = decode_audio(recording, max_minutes=MAX_MINUTES)
        result = assess_audio(audio, text, self._model)
        line = utterance_line(result, True, self._model.notice)
        if trimmed:
            line["trimmed"] = _as_base64_wav(trim_audio(audio.samples, result.reading))
        return line

    def _read_prompts(self, path: Path | None) -> list[str]:
        if path is None:
            path = _OWN_PROMPTS / f"{self._model.language.code}.txt"
            if not path.is_file():
                return []
        lines = [line.strip() for line in read_text(path).splitlines()]
        for number, line in enumerate(lines, 1):
            try:
                if line:
                    make_prompt(line, self._model.lexicon)
            except UserError as error:
                raise UserError(f"{path}, line {number}: {error}") from error
        return [line for line in lines if line]


def _as_base64_wav(samples: np.ndarray) -> str:
    wav = io.BytesIO()
    soundfile.write(wav, samples / np.abs(samples).max(initial=1.0), SAMPLE_RATE, format="WAV")
    return base64.b64encode(wav.getvalue()).decode()
