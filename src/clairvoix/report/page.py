"""`report.html`: one page that opens offline and holds no audio."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import jinja2

from clairvoix.data.files import write_text
from clairvoix.model import Model
from clairvoix.reading.reading import Reading, SkippedWord, Word
from clairvoix.reading.result import Result
from clairvoix.speakers import SpeakerResult


def write_page(
    path: Path, results: Sequence[Result], speakers: Sequence[SpeakerResult], model: Model
) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("report.html.j2").render(
        model=model,
        results=results,
        speakers=speakers,
        counts=Counter(result.status for result in results),
        score_names=model.predictor.score_names if model.predictor else [],
        as_read=_as_read,
    )
    write_text(path, page)


def _as_read(reading: Reading) -> list[tuple[str, Word | SkippedWord]]:
    """What was said, with each skipped word where it belonged; each with its miscue, if any."""
    skipped = reading.skipped[::-1]
    entries: list[tuple[str, Word | SkippedWord]] = []
    for word in reading.words:
        while skipped and word.position is not None and skipped[-1].position < word.position:
            entries.append(("skipped", skipped.pop()))
        entries.append((word.miscue or "", word))
    return entries + [("skipped", word) for word in reversed(skipped)]
