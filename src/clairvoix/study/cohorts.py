"""Which sittings are analysed together, and which measures of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from clairvoix.config import RatingsConfig, Scale
from clairvoix.data.ratings import CONTROL
from clairvoix.interpret.anps import GLOBAL
from clairvoix.speakers import SpeakerResult
from clairvoix.study.visits import Visit

EVERYONE, PATIENTS, CONTROLS = "all", "patients", "controls"
CROSS_VALIDATED, TEST = "cross-validated", "test"
ACCURACY, GLOBAL_ANPS = "balanced accuracy", "global ANPS"
DEVIATION, STRUCTURE = RISING_WITH_IMPAIRMENT = ("deviation", "structure distance")
ADULT_AGE = 18

Measures = Callable[[SpeakerResult], dict[str, float | None]]
Groups = dict[str, list[Visit]]


@dataclass(frozen=True)
class Cohort:
    """Corpora, tasks and sets are never pooled: they differ in more than their speakers."""

    corpus: str
    task: str
    set: str
    visits: list[Visit]
    who: str = EVERYONE

    @property
    def key(self) -> dict[str, str]:
        return {"corpus": self.corpus, "task": self.task, "set": self.set, "who": self.who}

    @property
    def title(self) -> str:
        parts = (self.corpus, self.task and f"task {self.task}", f"{self.set} speakers")
        return ", ".join(filter(None, parts))

    @property
    def speakers(self) -> list[str]:
        """One per visit."""
        return [visit.speaker for visit in self.visits]

    @property
    def rates_recordings(self) -> bool:
        """False where each recording only repeats its session's rating."""
        return any(
            own.ratings and other.ratings and own.ratings != other.ratings
            for visit in self.visits
            for own, other in zip(visit.recordings, visit.recordings[1:], strict=False)
        )

    def scales(self, config: RatingsConfig) -> dict[str, Scale]:
        """Of the overall ratings that it has. The first is its main one."""
        return {n: s for n, s in config.overall.items() if any(n in v.ratings for v in self.visits)}

    def subsets(self) -> Iterator["Cohort"]:
        """Everyone, then each kind of speaker that is not everyone."""
        diagnoses = by_group([visit for visit in self.visits if visit.is_patient])
        groups = {
            PATIENTS: [visit for visit in self.visits if visit.is_patient],
            CONTROLS: [visit for visit in self.visits if visit.traits.group == CONTROL],
            **{f"diagnosis {name}": own for name, own in diagnoses.items() if len(diagnoses) > 1},
            **by_age(self.visits),
            **by_sex(self.visits),
        }
        yield self
        for who, visits in groups.items():
            if 0 < len(visits) < len(self.visits):
                yield replace(self, visits=visits, who=who)


def make_cohorts(visits: Iterable[Visit]) -> list[Cohort]:
    """Corpora with cross-validated speakers come first."""
    groups: dict[tuple[str, str, str], list[Visit]] = {}
    for visit in visits:
        kind = TEST if visit.held_out else CROSS_VALIDATED
        groups.setdefault((kind, visit.traits.corpus, visit.accepted.sitting.task), []).append(
            visit
        )
    return [Cohort(c, task, kind, groups[kind, c, task]) for kind, c, task in sorted(groups)]


def main_cohorts(cohorts: Sequence[Cohort]) -> list[Cohort]:
    """For each corpus and set, the task with the most speech that has a global ANPS."""

    def speech(cohort: Cohort) -> tuple[float, float]:
        own = [visit.with_rejected for visit in cohort.visits]
        measured = sum(s.seconds for s in own if s.anps.overall is not None)
        return measured, sum(s.seconds for s in own)

    keys = dict.fromkeys((cohort.corpus, cohort.set) for cohort in cohorts)
    return [max((c for c in cohorts if (c.corpus, c.set) == key), key=speech) for key in keys]


def global_measures(speaker: SpeakerResult) -> dict[str, float | None]:
    """Those that no rating has been fitted to."""
    anps = speaker.anps
    return {
        ACCURACY: speaker.balanced_accuracy,
        GLOBAL_ANPS: anps.overall,
        "vowel ANPS": anps.vowels,
        "consonant ANPS": anps.consonants,
        **{f"{layer} ANPS": own[GLOBAL] for layer, own in anps.layers.items()},
        DEVIATION: speaker.deviation,
        STRUCTURE: speaker.proficiency.distance if speaker.proficiency else None,
    }


def local_measures(speaker: SpeakerResult) -> dict[str, float | None]:
    return {name: local.value for name, local in speaker.anps.local.items()}


def by_group(visits: Sequence[Visit]) -> Groups:
    """Controls first, then each diagnosis."""
    groups = _split(visits, lambda visit: visit.traits.group)
    return dict(sorted(groups.items(), key=lambda group: group[0] != CONTROL))


def by_age(visits: Sequence[Visit]) -> Groups:
    def name(visit: Visit) -> str:
        age = visit.traits.age
        return "" if age is None else "children" if age < ADULT_AGE else "adults"

    return _split(visits, name)


def by_sex(visits: Sequence[Visit]) -> Groups:
    return _split(visits, lambda visit: visit.traits.sex and f"sex {visit.traits.sex}")


def by_grade(visits: Sequence[Visit], rating: str) -> Groups:
    """A mean of several judges' grades goes to the nearest grade."""
    graded = [((v.ratings[rating] + 0.5) // 1, v) for v in visits if rating in v.ratings]
    grades = sorted({grade for grade, _ in graded})
    return {f"{grade:g}": [v for own, v in graded if own == grade] for grade in grades}


def gradings(cohort: Cohort, config: RatingsConfig) -> dict[str, Groups]:
    """The ways to part a cohort clinically: by diagnosis, and by each ordinal rating."""
    ordinal = [name for name, scale in cohort.scales(config).items() if scale.ordinal]
    grades = {f"{name} grade": by_grade(cohort.visits, name) for name in ordinal}
    return {"group": by_group(cohort.visits), **grades}


def speaker_means(visits: Sequence[Visit], measures: Measures) -> dict[str, dict[str, float]]:
    """For each measure, one value per person: the mean over their sessions."""
    values: dict[str, dict[str, list[float]]] = {}
    for visit in visits:
        for name, value in measures(visit.accepted).items():
            if value is not None:
                values.setdefault(name, {}).setdefault(visit.speaker, []).append(value)
    return {n: {who: sum(v) / len(v) for who, v in own.items()} for n, own in values.items()}


def _split(visits: Sequence[Visit], name: Callable[[Visit], str]) -> Groups:
    """A visit whose name is empty is in no group."""
    names = sorted({name(visit) for visit in visits} - {""})
    return {own: [visit for visit in visits if name(visit) == own] for own in names}
