"""The page of all the speakers. Each task has its own part, since scores depend on the task."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from clairvoix.data.ratings import Rating
from clairvoix.data.utterance import Sitting
from clairvoix.reading.result import Result
from clairvoix.report import figures
from clairvoix.report.names import FIGURE, ReportNames
from clairvoix.report.terms import Measure, Terms
from clairvoix.scoring.member import SCORER
from clairvoix.speakers import SpeakerResult


class TaskPart:
    def __init__(
        self,
        terms: Terms,
        speakers: Sequence[SpeakerResult],
        results: Mapping[Sitting, Sequence[Result]],
        ratings: Mapping[str, Rating],
        names: ReportNames,
    ) -> None:
        self.terms, self.speakers, self.task = terms, speakers, speakers[0].sitting.task
        self.measures = terms.measures(*speakers)
        self._results = results
        self._rated = {
            name: rated
            for name in terms.model.config.ratings.overall
            if (rated := self._mean_ratings(name, ratings))
        }
        # Each figure is under the name of its file.
        self.scatters = {
            FIGURE.format(names.ratings[self.task, name], f"{measure.kind}_scatter"): svg
            for name in self._rated
            for measure in (terms.best_score(name, *speakers), terms.anps)
            if measure and (svg := self._scatter(name, measure))
        }
        heat_map = self._heat_map()
        self.heat_maps = (
            {FIGURE.format(names.tasks[self.task], "heat_map"): heat_map} if heat_map else {}
        )

    def _mean_ratings(self, name: str, ratings: Mapping[str, Rating]) -> dict[Sitting, float]:
        means = {}
        for speaker in self.speakers:
            own = [ratings.get(r.utterance.id, Rating()) for r in self._results[speaker.sitting]]
            if values := [rating.overall[name] for rating in own if name in rating.overall]:
                means[speaker.sitting] = fmean(values)
        return means

    def _scatter(self, rating: str, measure: Measure) -> str | None:
        rated = self._rated[rating]
        points = [
            figures.RatedPoint(
                self.terms.who(speaker.sitting),
                rated[speaker.sitting],
                value,
                self._results[speaker.sitting][0].utterance.held_out,
            )
            for speaker in self.speakers
            if speaker.sitting in rated and (value := measure.value(speaker)) is not None
        ]
        listeners = self.terms.score(rating, SCORER)
        return (
            figures.scatter(self.terms, points, listeners, measure, self.task) if points else None
        )

    def _heat_map(self) -> str | None:
        """The best speakers are on top: by the listeners' rating, or else by the main score."""
        say = self.terms.say
        values: Mapping[Sitting, float | None]
        if self._rated:
            rating, values = next(iter(self._rated.items()))
            measure = self.terms.score(rating, SCORER)
            order = say("listeners_rating", name=measure.label)
        else:
            measure = self.measures[0] if self.measures else self.terms.anps
            values, order = (
                {own.sitting: measure.value(own) for own in self.speakers},
                measure.label,
            )

        def rank(speaker: SpeakerResult) -> float:
            value = values.get(speaker.sitting)
            if value is None:
                return float("inf")
            return -value if measure.scale.normal == "high" else value

        rows = [
            (speaker, say.number(values.get(speaker.sitting), measure.digits))
            for speaker in sorted(self.speakers, key=rank)
        ]
        return figures.heat_map(self.terms, rows, order, self.task)
