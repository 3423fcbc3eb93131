"""What a model measures, in the terms that a report's reader sees."""

from dataclasses import dataclass
from typing import Literal

from clairvoix.config import Scale
from clairvoix.data.utterance import Sitting
from clairvoix.interpret.anps import GLOBAL, Interval
from clairvoix.interpret.ncd import Detectors
from clairvoix.model import Model
from clairvoix.report.wording import Wording
from clairvoix.scoring.member import FROM_DETECTORS, SCORER
from clairvoix.speakers import SpeakerResult


@dataclass(frozen=True)
class Measure:
    """A predicted rating, or an ANPS."""

    kind: Literal["score", "anps"]
    name: str  # Its key among the scores, or among the values of ANPS.
    label: str
    scale: Scale = Scale(0, 1)
    rating: str = ""
    from_sound: bool = False

    @property
    def digits(self) -> int:
        return scale_digits(self.scale)

    def value(self, speaker: SpeakerResult) -> float | None:
        return (speaker.scores if self.kind == "score" else speaker.anps.values).get(self.name)

    def interval(self, speaker: SpeakerResult) -> Interval | None:
        return (speaker if self.kind == "score" else speaker.anps).intervals.get(self.name)


@dataclass(frozen=True)
class Feature:
    name: str  # As in "consonant [+compact]".
    kind: str
    tag: str  # As in "[+compact]".
    label: str
    meaning: str
    phones: list[str]


class Terms:
    def __init__(self, model: Model, say: Wording) -> None:
        self.model, self.say = model, say
        self.anps = Measure("anps", GLOBAL, say("global_anps"))
        self.features = {own.name: self._feature(own) for own in model.reference.detectors}
        # The first spelling that the language file reads as this phone alone.
        self._ipa = {phone: ipa for ipa, phone in reversed(model.language.ipa.items())}

    def score(self, rating: str, prefix: str) -> Measure:
        scale, label = self.model.config.ratings.overall[rating], self.say.rating(rating)
        return Measure("score", prefix + rating, label, scale, rating, prefix != SCORER)

    def best_score(self, rating: str, *speakers: SpeakerResult) -> Measure | None:
        """The scorer's, which needs a prompt; else the one from the sound alone."""
        for prefix in (SCORER, FROM_DETECTORS):
            if any(prefix + rating in speaker.scores for speaker in speakers):
                return self.score(rating, prefix)
        return None

    def measures(self, *speakers: SpeakerResult) -> list[Measure]:
        """One for each rating, then global ANPS, where they were measured. The first is main."""
        scores = [self.best_score(name, *speakers) for name in self.model.config.ratings.overall]
        has_anps = any(speaker.anps.overall is not None for speaker in speakers)
        return [*filter(None, scores), *[self.anps] * has_anps]

    def altered(self, speaker: SpeakerResult) -> list[Feature]:
        below = self.model.healthy.below(speaker.anps)
        return [self.features[name] for name in below if name != GLOBAL]

    def compared(self, speaker: SpeakerResult) -> int:
        """How many features could have been found altered."""
        ranges = self.model.healthy.ranges
        return sum(bool(own.interval) and n in ranges for n, own in speaker.anps.local.items())

    def sound(self, phone: str) -> str:
        """In the IPA, which readers know better than a model's own notation."""
        return self._ipa.get(phone, phone)

    def sounds(self, phones: list[str]) -> str:
        return " ".join(map(self.sound, phones))

    def who(self, sitting: Sitting) -> str:
        session = sitting.session and self.say("session_named", name=sitting.session)
        task = sitting.task and self.say("task_named", name=sitting.task)
        return " · ".join(filter(None, [sitting.speaker, session, task]))

    def scale(self, scale: Scale) -> str:
        low, high = self.say.number(scale.low), self.say.number(scale.high)
        return self.say("scale", low=low, high=high, best=high if scale.normal == "high" else low)

    def _feature(self, detectors: Detectors) -> Feature:
        language, kind = self.model.language, detectors.kind
        sign, bare = detectors.feature[0], detectors.feature[1:]
        tag = f"[{sign.replace('-', '−')}{bare}]"
        unknown = self.say(f"{kind}{sign}", feature=bare), self.say("unknown_feature")
        label, meaning = self.say.features.get(detectors.name, unknown)
        numbered = zip(language.phones, language.class_ids, strict=True)
        phones = [phone for phone, number in numbered if number in detectors.classes]
        return Feature(detectors.name, kind, tag, label, meaning, phones)


def scale_digits(scale: Scale) -> int:
    """Enough decimals for about a hundred steps."""
    span = scale.high - scale.low
    return 0 if span >= 50 else 1 if span >= 3 else 2
