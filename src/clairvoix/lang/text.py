"""A prompt as people write it, cut into the words that they say."""

import re
import unicodedata
from dataclasses import dataclass

from clairvoix.errors import UserError
from clairvoix.lang.language import Language

_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ´`", "'") | dict.fromkeys("\u00ad\u200b\ufeff"))
_WORD = r"[^\W\d_]+(?:'[^\W\d_]+)*"
_CURRENCIES = "$€£"
_LONGEST_NUMBER = 12


@dataclass(frozen=True)
class Token:
    """One position of the prompt."""

    word: str
    readings: tuple[str, ...]  # Each way to say it, in plain words.
    phones: tuple[str, ...] = ()  # From `word{P H O N E S}`.


def tokenise(text: str, language: Language) -> list[Token]:
    text = unicodedata.normalize("NFC", text).translate(_APOSTROPHES)
    number = _number_pattern(language)
    # "$5" is read "5 dollars".
    text = re.sub(rf"([{_CURRENCIES}])\s?({number})", r"\2 \1", text)
    endings = "|".join(map(re.escape, language.ordinal_endings)) or "(?!)"
    symbols = "|".join(re.escape(a) for a in language.abbreviations if not a.isalpha()) or "(?!)"
    pattern = (
        rf"(?P<fixed>[\w'-]*\w'?)\s*\{{(?P<phones>[^{{}}]*)\}}"
        rf"|(?P<ordinal>\d{{1,6}})(?P<ending>{endings})\b"
        rf"|(?P<number>{number})|(?P<word>{_WORD}|{symbols})|(?P<brace>[{{}}])"
    )
    matches = re.finditer(pattern, text, re.IGNORECASE)
    return [token for match in matches for token in _tokens(match, language)]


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
    for pattern, replacement in language.number_variants:
        readings += [re.sub(pattern, replacement, reading) for reading in readings]
    return list(dict.fromkeys(readings))


def _spell(digits: str, language: Language, form: str = "cardinal") -> str:
    from num2words import num2words

    value = float(digits) if "." in digits else int(digits)
    try:
        return " ".join(re.findall(_WORD, num2words(value, lang=language.code, to=form)))
    except NotImplementedError as error:
        raise UserError(
            f"write '{digits}' in words: {language.name} numbers are unknown"
        ) from error
