"""The page of one speaker, in one session and task."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from clairvoix.reading.result import Result
from clairvoix.report import figures
from clairvoix.report.marking import frequent_confusions, mark_recordings
from clairvoix.report.names import ReportNames
from clairvoix.report.rendering import render
from clairvoix.report.terms import Measure, Terms
from clairvoix.scoring.member import FROM_DETECTORS
from clairvoix.speakers import SpeakerResult, follow_up


@dataclass(frozen=True)
class MarkedChange:
    measure: Measure
    values: tuple[float, float]

    @property
    def improved(self) -> bool:
        return (self.values[1] > self.values[0]) == (self.measure.scale.normal == "high")


class SpeakerPage:
    """`sittings` are all of this speaker's, in session order."""

    def __init__(
        self,
        terms: Terms,
        speaker: SpeakerResult,
        results: Sequence[Result],
        sittings: Sequence[SpeakerResult],
    ) -> None:
        self.terms, self.speaker, self.results, self.sittings = terms, speaker, results, sittings
        self.measures = terms.measures(speaker)
        self.main = self.measures[0] if self.measures else None
        self.over_time = None
        if self.main and FROM_DETECTORS + self.main.rating in speaker.scores:
            self.over_time = terms.score(self.main.rating, FROM_DETECTORS)
        self.series = [own for own in sittings if own.sitting.task == speaker.sitting.task]
        self.figures = {kind: svg for kind, svg in self._draw() if svg}

    def html(self, names: ReportNames, root: str, audio: Mapping[str, str]) -> str:
        """`root` leads from the page to the output folder, and `audio` from ids to files in it."""
        words = (word for result in self.results for word in result.reading.words)
        rates_words = any(word.score is not None for word in words)
        by_second = None if rates_words else self.over_time
        return render(
            "speaker.html",
            self.terms,
            page=self,
            speaker=self.speaker,
            recordings=mark_recordings(self.terms, self.results, by_second),
            confusions=frequent_confusions(self.terms, self.results),
            rates_words=rates_words,
            names=names,
            root=root,
            audio=audio,
        )

    @property
    def compared_pair(self) -> list[SpeakerResult]:
        """This session and the one before it; for the first, the one after."""
        place = [own.sitting for own in self.series].index(self.speaker.sitting)
        return self.series[max(0, place - 1) :][:2]

    @cached_property
    def followed(self) -> list[Measure]:
        local = [
            Measure("anps", name, f"{feature.label} {feature.tag}")
            for name, feature in self.terms.features.items()
            if any(own.anps.local[name].value is not None for own in self.series)
        ]
        return [*self.terms.measures(*self.series), *local]

    def marked_changes(self, pair: Sequence[SpeakerResult]) -> list[MarkedChange]:
        marked = {(c.kind, c.measure): c.values for c in follow_up(pair) if c.marked}
        return [
            MarkedChange(measure, marked[measure.kind, measure.name])
            for measure in self.followed
            if (measure.kind, measure.name) in marked
        ]

    def _draw(self) -> Iterator[tuple[str, str | None]]:
        terms, speaker = self.terms, self.speaker
        yield "features", figures.feature_chart(terms, speaker)
        yield "vowels", figures.vowel_map(terms, speaker)
        if self.main:
            yield "score", figures.score_gauge(terms, speaker, self.main)
        if self.main and len(self.series) > 1:
            yield "sessions", figures.sessions(terms, self.series, self.main)
        if self.over_time:
            yield "timeline", figures.timeline(terms, speaker, self.results, self.over_time)
