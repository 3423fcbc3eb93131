"""What a poor phone sounded like, and which of its features that changes."""

from clairvoix.config import Scale
from clairvoix.lang.language import SILENCE, Language
from clairvoix.reading.reading import Phone, Reading
from clairvoix.scoring.gop import PhoneFacts, goodness
from clairvoix.scoring.scales import goodness_share

_POOR_LEAD = -2.0  # Without phone ratings: another phone is about 7 times as likely.


def signed_features(phone: str, language: Language) -> dict[str, str]:
    """Each feature that the phone has a value for, with its sign."""
    vowel = language.kinds[phone] == "vowel"
    table = language.vowel_features if vowel else language.consonant_features
    return {
        name: sign
        for name, contrast in table.items()
        for sign, phones in (("+", contrast.plus), ("-", contrast.minus))
        if language.merged.get(phone, phone) in phones.split()
    }


def changed_features(wanted: str, heard: str, language: Language) -> list[str]:
    """The features of `wanted` that `heard` has the opposite of, as `heard` has them."""
    if heard == SILENCE or language.kinds[wanted] != language.kinds[heard]:
        return []
    before, after = (signed_features(phone, language) for phone in (wanted, heard))
    return [sign + name for name, sign in after.items() if before.get(name, sign) != sign]


def diagnose(
    reading: Reading, facts: PhoneFacts, language: Language, scale: Scale | None, poor_below: float
) -> None:
    """Fills in `heard` and `changed` for each poor phone that sounded more like another."""
    phones = [phone for entry in reading.by_position for phone in entry.phones]
    _, leads = goodness(facts.log_posteriors, facts.phones)
    for phone, lead, best in zip(phones, leads, facts.log_posteriors.argmax(axis=1), strict=True):
        poor = lead < _POOR_LEAD
        if scale and phone.score is not None:
            poor = goodness_share(phone.score, scale) < poor_below
        other = language.class_ids[best] != language.class_ids[language.phone_ids[phone.phone]]
        if isinstance(phone, Phone) and other and poor:
            phone.heard = language.phones[best]
            phone.changed = changed_features(phone.phone, phone.heard, language)
