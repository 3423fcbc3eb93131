"""A prompt's words, each with the pronunciations that its place allows."""

import functools
import itertools
import re
from dataclasses import dataclass

from clairvoix.errors import UserError
from clairvoix.lang.language import Language, built_in_languages, load_language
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
        words.append(_pronounce(token, words[-1] if words else None, lexicon))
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
    joined = distinct(sum(parts, ()) for parts in itertools.product(*map(lexicon.pronounce, words)))
    language = lexicon.language
    next_kind = None
    if following and not (language.no_link and re.search(language.no_link, following.word)):
        next_kind = language.kinds[following.pronunciations[0][0]]
    return joined + [
        (*phones, ending.add)
        for ending in language.endings
        if ending.before in (None, next_kind) and re.search(ending.spelling, words[-1])
        for phones in joined
        if ending.after in (None, language.kinds[phones[-1]]) and phones[-1] != ending.add
    ]


def _check_language(words: list[str], language: Language) -> None:
    """Refuses a prompt that is plainly in another language: its scores would look plausible."""
    own = set(language.common_words.split())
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
