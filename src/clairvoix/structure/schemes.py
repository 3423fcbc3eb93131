"""Which events a group of speakers is compared on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from clairvoix.config import StructureConfig
from clairvoix.errors import UserError
from clairvoix.lang.language import Language
from clairvoix.lang.prompt import Prompt
from clairvoix.reading.reading import Reading
from clairvoix.structure.events import (
    Statistics,
    cepstra,
    gather,
    passage_phones,
    passage_tokens,
    phone_tokens,
    vowel_classes,
)
from clairvoix.structure.gaussians import Gaussians, estimate_gaussians
from clairvoix.structure.structures import Structure, make_structure

EventKind = Literal["passage", "phones", "vowels"]


@dataclass(frozen=True)
class Scheme:
    kind: EventKind
    language: Language
    config: StructureConfig
    passages: tuple[Prompt, ...] = ()  # Their phones, end to end, are a passage's events.

    def statistics(self, log_mel: np.ndarray, reading: Reading) -> Statistics:
        if self.kind != "passage":
            classes = range(len(self.language.classes))
            chosen = vowel_classes(self.language) if self.kind == "vowels" else list(classes)
            tokens = phone_tokens(reading, self.language)
            own = ((chosen.index(event), span) for event, span in tokens if event in chosen)
            return gather(cepstra(log_mel, self.config.cepstra), own, len(chosen))
        starts = np.cumsum([0, *(len(passage_phones(passage)) for passage in self.passages)])
        read = _words(reading.by_position)
        own = (
            token
            for passage, first in zip(self.passages, starts.tolist(), strict=False)
            if _words(passage) == read
            for token in passage_tokens(reading, passage, first)
        )
        # A slope depends on a phone's neighbours, so it only tells where those are the same.
        return gather(cepstra(log_mel, self.config.cepstra, slopes=True), own, starts[-1])

    def gaussians(self, statistics: Statistics) -> Gaussians:
        min_tokens = 1 if self.kind == "passage" else self.config.min_tokens
        return estimate_gaussians(statistics, self.config.prior_tokens, min_tokens)

    def structure(self, gaussians: Gaussians) -> Structure:
        """In the form in which speakers are compared."""
        reach = self.config.reach if self.kind == "passage" else None
        made = make_structure(gaussians, self.config.streams(gaussians.means.shape[1]), reach)
        return made.relative().standardised() if self.config.relative else made


def choose_scheme(
    kind: EventKind | Literal["auto"],
    prompts: Sequence[Sequence[Prompt]],
    language: Language,
    config: StructureConfig,
) -> Scheme:
    """`prompts` are each speaker's. A text that most speakers have is part of the passage."""
    readers = Counter(words for own in prompts for words in set(map(_words, own)))
    texts = [prompt for own in prompts for prompt in own]
    common = [prompt for prompt in texts if 2 * readers[_words(prompt)] > len(prompts)]
    if kind == "auto":
        kind = "passage" if 2 * len(common) > len(texts) else "phones"
    if kind == "passage" and not common:
        raise UserError("no text is common to most speakers; compare their phones or vowels")
    passages = {_words(prompt): prompt for prompt in common if kind == "passage"}
    return Scheme(kind, language, config, tuple(passages.values()))


def _words(entries: Sequence) -> tuple[str, ...]:
    return tuple(entry.word for entry in entries)
