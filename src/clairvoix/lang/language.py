"""A language is one data file: its phones, their features, and how its text is read aloud."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from clairvoix.config import read_yaml
from clairvoix.errors import UserError, unknown
from clairvoix.records import build

SILENCE = "sil"
_FOLDER = Path(__file__).parent

PhoneKind = Literal["vowel", "consonant"]


@dataclass(frozen=True)
class Contrast:
    """The phones that have a binary feature and those that lack it, separated by spaces."""

    plus: str
    minus: str


@dataclass(frozen=True)
class Dictionary:
    """A pronouncing dictionary inside an installed package."""

    package: str
    file: str


@dataclass(frozen=True)
class Ending:
    """A phone that a word so spelt may gain, after or before a given kind of phone."""

    spelling: str
    add: str
    after: PhoneKind | None = None
    before: PhoneKind | None = None


@dataclass(frozen=True)
class Language:
    name: str
    code: str
    espeak_voice: str
    vowels: str
    consonants: str
    vowel_features: dict[str, Contrast]
    consonant_features: dict[str, Contrast]
    ipa: dict[str, str]
    dictionary: Dictionary | None = None
    weak_forms: dict[str, list[str]] = field(default_factory=dict)
    merged: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    endings: list[Ending] = field(default_factory=list)
    no_link: str | None = None
    decimal_mark: str = "."
    thousands_marks: str = ","
    ordinal_endings: dict[str, str] = field(default_factory=dict)
    number_variants: list[tuple[str, str]] = field(default_factory=list)
    abbreviations: dict[str, list[str]] = field(default_factory=dict)
    common_words: str = ""

    def __post_init__(self) -> None:
        for contrast in (*self.vowel_features.values(), *self.consonant_features.values()):
            for phone in {*contrast.plus.split(), *contrast.minus.split()} - {*self.classes}:
                raise unknown("phone in a feature table", phone, self.classes)

    @cached_property
    def phones(self) -> list[str]:
        """What the networks tell apart. Silence is number 0."""
        return [SILENCE, *self.vowels.split(), *self.consonants.split()]

    @cached_property
    def phone_ids(self) -> dict[str, int]:
        return {phone: number for number, phone in enumerate(self.phones)}

    @cached_property
    def classes(self) -> list[str]:
        """What is measured: the phones without silence, with merged ones counted as one."""
        return [phone for phone in self.phones[1:] if phone not in self.merged]

    @cached_property
    def class_ids(self) -> list[int]:
        """For each phone, its number in `classes`; -1 for silence."""
        return [-1, *(self.classes.index(self.merged.get(p, p)) for p in self.phones[1:])]

    @cached_property
    def kinds(self) -> dict[str, PhoneKind]:
        kinds: dict[str, PhoneKind] = dict.fromkeys(self.consonants.split(), "consonant")
        return kinds | dict.fromkeys(self.vowels.split(), "vowel")

    def phone(self, written: str) -> str:
        """The phone that a lexicon or a prompt means, whatever its stress digit or case."""
        bare = written.rstrip("012")
        for spelling in (written, bare, bare.upper(), bare.lower()):
            phone = self.aliases.get(spelling, spelling)
            if phone in self.kinds:
                return phone
        raise unknown(f"{self.name} phone", written, self.kinds)


def built_in_languages() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_FOLDER.glob("*.yaml"))}


def language_file(name: str) -> Path:
    """The data file of a built-in language's code, or the user's own file."""
    known = built_in_languages()
    if name not in known and not name.endswith((".yaml", ".yml")):
        raise unknown("language", name, known)
    return known.get(name, Path(name))


def load_language(name: str | Path) -> Language:
    path = language_file(str(name))
    plain = read_yaml(path)
    try:
        return build(Language, plain)
    except UserError as error:
        raise UserError(f"{path}: {error}") from error
