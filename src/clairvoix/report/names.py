"""The names of the files that are made from a user's ids."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from clairvoix.data.utterance import Sitting, Utterance

Key = TypeVar("Key", bound=Hashable)

COHORT_PAGE, SPEAKER_PAGE, AUDIO = "report.html", "speakers/{}.html", "audio/{}.wav"
FIGURE = "figures/{}.{}.svg"  # What it is of, and its kind.
_SPEAKER_FIGURES = ("score", "features", "timeline", "sessions", "vowels")
_MAX_STEM_BYTES = 180


def safe_stems(texts: Mapping[Key, str]) -> dict[Key, str]:
    """For each text, a name that is safe in a path or a CTM, and unique in any case."""
    stems: dict[Key, str] = {}
    taken: set[str] = set()
    for key, text in texts.items():
        safe = re.sub(r'^\.|^$|[\s/\\:*?"<>|\x00-\x1f\ud800-\udfff]', "_", text)
        stem = base = safe.encode()[:_MAX_STEM_BYTES].decode(errors="ignore")
        number = 1
        while stem.casefold() in taken:
            number += 1
            stem = f"{base}~{number}"
        taken.add(stem.casefold())
        stems[key] = stem
    return stems


class ReportNames:
    """Known before any recording is read, so that a clash with a user's file stops a run early."""

    def __init__(self, utterances: Sequence[Utterance], ratings: Iterable[str] = ()) -> None:
        sittings = sorted({utterance.sitting for utterance in utterances})
        tasks = sorted({sitting.task for sitting in sittings})
        self.recordings = safe_stems({utterance.id: utterance.id for utterance in utterances})
        self.sittings = safe_stems({sitting: _joined(*sitting) for sitting in sittings})
        self.tasks = safe_stems({task: _joined("cohort", task) for task in tasks})
        self.ratings = safe_stems(
            {(task, name): _joined("cohort", task, name) for name in ratings for task in tasks}
        )

    def page(self, sitting: Sitting) -> str:
        return SPEAKER_PAGE.format(self.sittings[sitting])

    def possible(self) -> list[str]:
        """A figure with nothing to show is not written."""
        kinds = (
            (self.sittings.values(), _SPEAKER_FIGURES),
            (self.tasks.values(), ("heat_map",)),
            (self.ratings.values(), ("score_scatter", "anps_scatter")),
        )
        figures = [FIGURE.format(s, kind) for stems, own in kinds for s in stems for kind in own]
        return [COHORT_PAGE, *map(self.page, self.sittings), *figures]


def _joined(*parts: str) -> str:
    return "_".join(filter(None, parts))
