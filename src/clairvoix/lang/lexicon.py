"""Pronunciations: the user's lexicon first, then the language's dictionary, then G2P."""

import functools
import importlib.util
import itertools
import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path

from clairvoix.data.files import read_text
from clairvoix.errors import UserError
from clairvoix.lang import espeak
from clairvoix.lang.language import Dictionary, Language
from clairvoix.lang.text import variants

Pronunciation = tuple[str, ...]
MAX_PRONUNCIATIONS = 8
_LONG = "ː"


class Lexicon:
    def __init__(self, language: Language, *own_files: Path) -> None:
        """A word in a later file replaces the same word in an earlier one."""
        self.language = language
        self.own = {w: p for path in own_files for w, p in read_lexicon(path, language).items()}
        self.guessed: dict[str, list[Pronunciation]] = {}
        self._listed: dict[str, list[Pronunciation]] = {}  # From the dictionary, so far.
        symbols = sorted(language.ipa, key=len, reverse=True)
        self._ipa_symbol = re.compile("|".join(map(re.escape, symbols)) + "|.")
        self._has_length = any(_LONG in symbol for symbol in symbols)

    def pronounce(self, word: str) -> list[Pronunciation]:
        if word in self.own:
            return self.own[word]
        if word in self._listed:
            return self._listed[word]
        if word in self.language.words:
            return [tuple(phones.split()) for phones in self.language.words[word]]
        if self.language.dictionary and (entries := _look_up(word, self.language.dictionary)):
            entries += map(str.split, self.language.weak_forms.get(word, []))
            self._listed[word] = distinct(tuple(map(self.language.phone, p)) for p in entries)
            return self._listed[word]
        if word not in self.guessed:
            self.guessed[word] = self._guess(word)
        return self.guessed[word]

    def _guess(self, word: str) -> list[Pronunciation]:
        # eSpeak NG would read out the names of another script's letters.
        scripts = {_script(letter) for letter in self.language.common_words if letter.isalpha()}
        if scripts and any(_script(letter) not in scripts for letter in word if letter.isalpha()):
            raise UserError(f"'{word}' is not written in the alphabet of {self.language.name}")
        spellings = variants([word], self.language.respellings)
        spoken = [phones for spelling in spellings for phones in self._transcribe(spelling)]
        guesses = distinct(
            tuple(map(self.language.phone, phones.split()))
            for phones in variants(spoken, self.language.sound_variants)
        )
        if not guesses:
            raise UserError(f"cannot pronounce '{word}'; write it as {word}{{P H O N E S}}")
        return guesses

    def _transcribe(self, word: str) -> list[str]:
        table = self.language.ipa
        ipa = espeak.to_ipa(word, self.language.espeak_voice)
        if not self._has_length:
            ipa = ipa.replace(_LONG, "")
        symbols = self._ipa_symbol.findall(ipa)
        # Without the sound, the word would be aligned and scored as another word.
        for symbol in (symbol for symbol in symbols if symbol not in table):
            raise UserError(
                f"'{word}' is /{ipa}/, and {self.language.name}'s ipa table has no '{symbol}'; "
                f"add it there, or write the word as {word}{{P H O N E S}}"
            )
        choices = itertools.product(*(table[symbol].split("|") for symbol in symbols))
        return [" ".join(p) for p in distinct(tuple(" ".join(c).split()) for c in choices)]


def distinct(pronunciations: Iterable[Pronunciation]) -> list[Pronunciation]:
    """The first few different ones. The cap bounds a word with many optional phones."""
    first = itertools.islice(filter(None, pronunciations), 8 * MAX_PRONUNCIATIONS)
    return list(dict.fromkeys(first))[:MAX_PRONUNCIATIONS]


def read_lexicon(path: Path, language: Language) -> dict[str, list[Pronunciation]]:
    """A Kaldi lexicon: a word and its phones on each line."""
    entries: dict[str, list[Pronunciation]] = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not line.strip():
            continue
        word, *phones = line.split()
        try:
            if not phones:
                raise UserError(f"'{word}' has no phones")
            pronunciation = tuple(map(language.phone, phones))
        except UserError as error:
            raise UserError(f"{path}, line {number}: {error}") from error
        word = re.sub(r"\(\d+\)$", "", word.lower().replace("’", "'"))
        entries[word] = distinct([*entries.get(word, []), pronunciation])
    return entries


def format_lexicon(entries: Mapping[str, list[Pronunciation]]) -> str:
    return "".join(
        f"{word} {' '.join(phones)}\n" for word in sorted(entries) for phones in entries[word]
    )


def _script(letter: str) -> str:
    return unicodedata.name(letter, "?").split()[0]


def _look_up(word: str, dictionary: Dictionary) -> list[list[str]]:
    lines = _dictionary_lines(dictionary)
    spellings = itertools.chain([word], (f"{word}({n})" for n in itertools.count(2)))
    found = itertools.takewhile(lines.__contains__, spellings)
    return [lines[spelling].partition("#")[0].split() for spelling in found]


@functools.cache
def _dictionary_lines(dictionary: Dictionary) -> dict[str, str]:
    # Lines are parsed only when asked for: parsing all of them takes a second at every start.
    package = importlib.util.find_spec(dictionary.package)
    if package is None or package.origin is None:
        raise UserError(f"the dictionary's package, {dictionary.package}, is not installed")
    lines = read_text(Path(package.origin).parent / dictionary.file).splitlines()
    return dict(line.split(" ", 1) for line in lines if " " in line)
