"""Every problem of a corpus, found without aligning it."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from clairvoix.config import Config
from clairvoix.data.audio import read_audio
from clairvoix.data.corpus import Corpus
from clairvoix.data.corpus_table import TableLayout, read_corpus_table
from clairvoix.data.inputs import PROMPT_SUFFIXES, find_files, stem_of
from clairvoix.data.ratings import within_scales
from clairvoix.data.utterance import Utterance
from clairvoix.errors import UserError
from clairvoix.lang.lexicon import Lexicon
from clairvoix.lang.prompt import make_prompt
from clairvoix.progress import showing_progress
from clairvoix.records import build


def recording_problems(utterances: Sequence[Utterance], lexicon: Lexicon) -> Iterator[str]:
    """Decodes every recording to its end, since a header says nothing of damage further on."""
    sounds: dict[bytes, Utterance] = {}
    with showing_progress(len(utterances)) as advance:
        for utterance in utterances:
            for problem in _problems_of(utterance, lexicon, sounds):
                yield f"{utterance.id}: {problem}"
            advance(1)


def _problems_of(
    utterance: Utterance, lexicon: Lexicon, sounds: dict[bytes, Utterance]
) -> Iterator[str]:
    if utterance.problem:
        yield utterance.problem
    try:
        if utterance.text and utterance.text.strip():
            make_prompt(utterance.text, lexicon)
    except UserError as error:
        yield f"the prompt of {utterance.file}: {error}"
    refused_command = utterance.file.endswith("|") and not utterance.piped
    if not utterance.file or refused_command:
        return
    try:
        samples = read_audio(utterance).samples
    except UserError as error:
        yield str(error)
        return
    first = sounds.setdefault(hashlib.sha256(samples.data).digest(), utterance)
    if not samples.any():
        yield f"{utterance.file} is silent"
    elif first is not utterance and not utterance.problem:
        yield f"{utterance.file} is a duplicate: it has the same sound as {first.id}"


def folder_problems(folder: Path, utterances: Sequence[Utterance]) -> Iterator[str]:
    """Prompts without audio, and recordings that differ only in their format."""
    stems: dict[tuple[Path, str], str] = {}
    for utterance in utterances:
        first = stems.setdefault(stem_of(Path(utterance.file)), utterance.file)
        if first != utterance.file:
            yield f"{utterance.id}: {utterance.file} is a duplicate: it has the name of {first}"
    # Elsewhere, a text file is more likely to be a note.
    prompted = {Path(utterance.file).parent for utterance in utterances if utterance.text}
    for prompt in find_files(folder, PROMPT_SUFFIXES):
        if stem_of(prompt) not in stems and (prompt.parent in prompted or prompt.parent != folder):
            yield f"{prompt} is a prompt without a recording"


def read_recipe_tables(recipe: Path, config: Config) -> Iterator[Corpus]:
    """The tables that a recipe's settings name, as its first stage would read them."""
    for name, settings in config.corpus.items():
        if isinstance(settings, dict) and "table" in settings:
            try:
                layout = build(TableLayout, settings, f"corpus.{name}")
                corpus = read_corpus_table(name, recipe, layout, list(config.ratings.overall))
            except UserError as error:
                yield Corpus(name, [], problems=[str(error)])
                continue
            for rated, rating in corpus.ratings.items():
                faults = within_scales(rating, config.ratings)[1]
                corpus.problems.extend(f"{rated}: {fault}" for fault in faults)
            yield corpus
