"""What listeners said of each recording or session."""

from dataclasses import dataclass, field, replace

from clairvoix.config import RatingsConfig, Scale

CONTROL = "control"


@dataclass(frozen=True)
class Traits:
    """What a corpus says of a speaker. Results are split by these; no score depends on them."""

    corpus: str = ""  # Needed only where several are rated.
    group: str = ""  # `CONTROL`, or a diagnosis.
    sex: str = ""
    age: float | None = None


@dataclass(frozen=True)
class Rating:
    """One utterance's ratings. A session's rating is given to each of its utterances."""

    overall: dict[str, float] = field(default_factory=dict)
    words: list[float] | None = None  # One per position of the prompt.
    phones: list[float] | None = None  # One per phone of the prompt, which must fix its phones.
    fit: bool | None = None  # Whether the recording is fit to assess, if someone has judged that.
    miscues: dict[str, int] = field(default_factory=dict)  # Counts, by the grammar's names.
    word_aspects: dict[str, list[float]] = field(default_factory=dict)  # Like `words`, by name.
    # Each judge's own values of an overall rating, "word" or "phone", in one order of judges.
    # An overall rating has one value per judge; a judge who gave none has an empty list.
    judges: dict[str, list[list[float]]] = field(default_factory=dict)
    traits: Traits = Traits()

    @property
    def any_score(self) -> bool:
        return bool(self.overall or self.words or self.phones)


def within_scales(rating: Rating, config: RatingsConfig) -> tuple[Rating, list[str]]:
    """The rating without the values that their scales do not allow, and a message for each."""
    problems = []

    def allowed(name: str, values: list[float] | None, scale: Scale | None) -> bool:
        if values is None or scale is None:
            return False
        outside = [value for value in values if not scale.low <= value <= scale.high]
        if outside:
            problems.append(
                f"{name} rating {outside[0]:g} is outside {scale.low:g} to {scale.high:g}"
            )
        return not outside

    overall = rating.overall.items()
    scales = {"word": config.word, "phone": config.phone, **config.overall}
    checked = replace(
        rating,
        overall={k: v for k, v in overall if allowed(k, [v], config.overall.get(k))},
        words=rating.words if allowed("word", rating.words, config.word) else None,
        phones=rating.phones if allowed("phone", rating.phones, config.phone) else None,
        word_aspects={
            name: values
            for name, values in rating.word_aspects.items()
            if allowed(f"word {name}", values, config.word_aspects.get(name))
        },
        judges={
            name: [
                values if allowed(f"judge {number}'s {name}", values, scales[name]) else []
                for number, values in enumerate(judges, 1)
            ]
            for name, judges in rating.judges.items()
            if scales.get(name)
        },
    )
    return checked, problems
