"""A prompt's words, each with the pronunciations that its place allows."""

import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from clairvoix.errors import UserError
from clairvoix.lang.language import Ending, Language, PhoneKind, built_in_languages, load_language
from clairvoix.lang.lexicon import Lexicon, Pronunciation, distinct
from clairvoix.lang.text import Token, tokenise

MAX_WORDS = 30_000


@dataclass(frozen=True)
class PromptWord:
    word: str
    pronunciations: tuple[Pronunciation, ...]


Prompt = tuple[PromptWord, ...]


def make_prompt(text: str, lexicon: Lexicon) -> Prompt:
    tokens = tokenise(text, lexicon.language)
    if not tokens:
        raise UserError("the prompt has no words")
    if len(tokens) > MAX_WORDS:
        raise UserError(f"the prompt is longer than the limit of {MAX_WORDS} words")
    _check_language([token.word for token in tokens if not token.phones], lexicon.language)
    words: list[PromptWord] = []
    for token in reversed(tokens):  # A liaison depends on the word that follows.
        following = words[-1] if words and not token.before_pause else None
        words.append(_pronounce(token, following, lexicon))
    return tuple(reversed(words))


def _pronounce(token: Token, following: PromptWord | None, lexicon: Lexicon) -> PromptWord:
    if token.phones:
        return PromptWord(token.word, (token.phones,))
    by_reading = [_pronounce_phrase(text.split(), following, lexicon) for text in token.readings]
    # Take from each reading in turn, so that the cap drops rare variants, not whole readings.
    in_turn = itertools.chain.from_iterable(itertools.zip_longest(*by_reading, fillvalue=()))
    return PromptWord(token.word, tuple(distinct(in_turn)))


def _pronounce_phrase(
    words: list[str], following: PromptWord | None, lexicon: Lexicon
) -> list[Pronunciation]:
    parts = []
    for word in reversed(words):
        following = PromptWord(word, tuple(_with_endings(word, following, lexicon)))
        parts.append(following.pronunciations)
    return distinct(sum(choice, ()) for choice in itertools.product(*reversed(parts)))


def _with_endings(
    word: str, following: PromptWord | None, lexicon: Lexicon
) -> Iterator[Pronunciation]:
    language = lexicon.language
    endings = [
        ending
        for ending in language.endings
        if re.search(ending.spelling, word)
        and ending.before in (None, _first_sound(following, language))
        and re.search(ending.next_word, following.word if following else "")
    ]
    for plain in lexicon.pronounce(word):
        forms = [plain]
        for ending in endings:  # Each builds on those before it: a mute e, then a liaison.
            forms += [_ended(form, ending) for form in forms if _takes(form, ending, language)]
        yield from forms


def _first_sound(word: PromptWord | None, language: Language) -> PhoneKind | None:
    """What the word before takes it for, which is not always what it is."""
    if word is None:
        return None
    if language.no_link and re.search(language.no_link, word.word):
        return "consonant"
    if language.link and re.search(language.link, word.word):
        return "vowel"
    return language.kinds[word.pronunciations[0][0]]


def _takes(phones: Pronunciation, ending: Ending, language: Language) -> bool:
    last = phones[-1]
    if ending.drop:
        return last == ending.drop and len(phones) > 1
    barred = (ending.add, *ending.not_after.split())
    return ending.after in (None, language.kinds[last]) and last not in barred


def _ended(phones: Pronunciation, ending: Ending) -> Pronunciation:
    return (*(phones[:-1] if ending.drop else phones), *ending.add.split())


def _check_language(words: list[str], language: Language) -> None:
    """Refuses a prompt that is plainly in another language: its scores would look plausible."""
    own = set(language.common_words.split())
    if not own:  # Then any word that it shares with another language would count against it.
        return
    for name, common in _common_words().items():
        foreign = (common - own).intersection(words)
        count = sum(word in foreign for word in words)
        plain = len(foreign) >= 2 and count >= 0.2 * len(words)
        if name != language.name and plain and count > 3 * sum(word in own for word in words):
            raise UserError(f"the prompt is in {name}, but the model is for {language.name}")


@functools.cache
def _common_words() -> dict[str, set[str]]:
    languages = map(load_language, built_in_languages())
    return {language.name: set(language.common_words.split()) for language in languages}
