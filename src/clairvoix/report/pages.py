"""Every page and figure of a report. They open offline, and fetch nothing."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from clairvoix.data.ratings import Rating
from clairvoix.data.utterance import by_sitting
from clairvoix.reading.result import Result
from clairvoix.report.cohort_page import TaskPart
from clairvoix.report.names import COHORT_PAGE, FIGURE, ReportNames
from clairvoix.report.rendering import render
from clairvoix.report.speaker_page import SpeakerPage
from clairvoix.report.terms import Terms
from clairvoix.speakers import SpeakerResult, in_session_order


def report_files(
    terms: Terms,
    results: Sequence[Result],
    speakers: Sequence[SpeakerResult],
    ratings: Mapping[str, Rating],
    names: ReportNames,
    audio: Mapping[str, str],
) -> Iterator[tuple[str, str]]:
    """Each file's name and text, one at a time. `audio` names the file for a recording's id."""
    recordings = by_sitting(results, lambda result: result.utterance)
    ordered = in_session_order(speakers)
    for _, group in itertools.groupby(ordered, lambda own: own.sitting.speaker):
        sittings = list(group)
        for speaker in sittings:
            page = SpeakerPage(terms, speaker, recordings[speaker.sitting], sittings)
            for kind, svg in page.figures.items():
                yield FIGURE.format(names.sittings[speaker.sitting], kind), svg
            yield names.page(speaker.sitting), page.html(names, "../", audio)
            if len(speakers) == 1:  # There is no cohort to show.
                yield COHORT_PAGE, page.html(names, "", audio)
                return
    tasks = [[own for own in ordered if own.sitting.task == task] for task in names.tasks]
    parts = [TaskPart(terms, own, recordings, ratings, names) for own in tasks]
    for part in parts:
        yield from (part.scatters | part.heat_maps).items()
    counts = Counter(result.status for result in results)
    values = {"parts": parts, "results": results, "counts": counts, "names": names}
    yield COHORT_PAGE, render("cohort.html", terms, **values)
