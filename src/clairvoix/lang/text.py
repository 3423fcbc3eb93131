"""A prompt as people write it, cut into the words that they say."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace

from clairvoix.errors import UserError
from clairvoix.lang.language import Language, Rewrite

_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ´`", "'") | dict.fromkeys("\u00ad\u200b\ufeff"))
_WORD = r"[^\W\d_]+(?:'[^\W\d_]+)*"
_CURRENCIES = "$€£"
_LONGEST_NUMBER = 12
_PAUSE = r"[,.;:!?…()]"
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ROMAN = {"X" * (n // 10) + _ROMAN_UNITS[n % 10]: str(n) for n in range(1, 40)}


@dataclass(frozen=True)
class Token:
    """One position of the prompt."""

    word: str
    readings: tuple[str, ...]  # Each way to say it, in plain words.
    phones: tuple[str, ...] = ()  # From `word{P H O N E S}`.
    before_pause: bool = False  # Punctuation follows it.


def tokenise(text: str, language: Language) -> list[Token]:
    text = unicodedata.normalize("NFC", text).translate(_APOSTROPHES)
    for pattern, replacement in language.rewrites:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    if language.roman_numerals:
        text = re.sub(language.roman_numerals, lambda match: _ROMAN.get(match[0], match[0]), text)
    number = _number_pattern(language)
    # "$5" is read "5 dollars".
    text = re.sub(rf"([{_CURRENCIES}])\s?({number})", r"\2 \1", text)
    endings = "|".join(map(re.escape, language.ordinal_endings)) or "(?!)"
    symbols = "|".join(re.escape(a) for a in language.abbreviations if not a.isalpha()) or "(?!)"
    pattern = (
        rf"(?P<fixed>[\w'-]*\w'?)\s*\{{(?P<phones>[^{{}}]*)\}}"
        rf"|(?P<ordinal>\d{{1,6}})(?P<ending>{endings})\b"
        rf"|(?P<number>{number})|(?P<word>{symbols}|{_WORD})|(?P<brace>[{{}}])"
        rf"|(?P<pause>{_PAUSE})"
    )
    tokens: list[Token] = []
    for match in re.finditer(pattern, text, re.IGNORECASE):
        if not match["pause"]:
            tokens += _tokens(match, language)
        elif tokens:
            tokens[-1] = replace(tokens[-1], before_pause=True)
    return tokens


def variants(texts: Iterable[str], rules: Iterable[Rewrite]) -> list[str]:
    """The texts, then what each rule makes of all those before it."""
    found = dict.fromkeys(texts)
    for pattern, replacement in rules:
        found |= dict.fromkeys([re.sub(pattern, replacement, text) for text in found])
    return list(found)


def _number_pattern(language: Language) -> str:
    thousands, decimal = re.escape(language.thousands_marks), re.escape(language.decimal_mark)
    return rf"(?:\d{{1,3}}(?:[{thousands}]\d{{3}})+(?!\d)|\d+)(?:{decimal}\d+)?"


def _tokens(match: re.Match[str], language: Language) -> list[Token]:
    written = match[0].lower()
    if match["brace"] or match["phones"] is not None and not match["phones"].strip():
        raise UserError("braces in a prompt follow a word and hold its phones: word{P H O N E S}")
    if match["fixed"]:
        word = match["fixed"].lower()
        return [Token(word, (word,), tuple(map(language.phone, match["phones"].split())))]
    if match["ordinal"]:
        irregular = language.ordinal_endings[match["ending"].lower()]
        readings = [irregular or _spell(match["ordinal"], language, "ordinal")]
    elif match["number"]:
        readings = _number_readings(written, language)
    else:
        readings = language.abbreviations.get(written, [written])
    if len(readings) == 1:
        return [Token(word, (word,)) for word in readings[0].split()]
    # Readings differ in length, so they share one position, named as it is written.
    return [Token(written, tuple(readings))]


def _number_readings(written: str, language: Language) -> list[str]:
    digits = re.sub(f"[{re.escape(language.thousands_marks)}]", "", written)
    digits = digits.replace(language.decimal_mark, ".")
    if len(digits) > _LONGEST_NUMBER or re.match(r"0\d", digits):
        return [" ".join(_spell(digit, language) for digit in digits if digit != ".")]
    readings = [_spell(digits, language)]
    if re.fullmatch(r"1[1-9]\d\d|20\d\d", written):
        readings.append(_spell(digits, language, "year"))
    whole, _, fraction = digits.partition(".")
    if fraction and language.decimal_word:  # What follows it is read as a whole number.
        after = _number_readings(fraction, language)[0]
        readings.insert(0, f"{_spell(whole, language)} {language.decimal_word} {after}")
    return variants(readings, language.number_variants)


def _spell(digits: str, language: Language, form: str = "cardinal") -> str:
    from num2words import num2words

    value = float(digits) if "." in digits else int(digits)
    try:
        return " ".join(re.findall(_WORD, num2words(value, lang=language.code, to=form)))
    except NotImplementedError as error:
        raise UserError(
            f"write '{digits}' in words: {language.name} numbers are unknown"
        ) from error
