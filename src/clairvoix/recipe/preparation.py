"""Stages 2 and 3: prompts with their pronunciations, and features."""

from clairvoix.data.audio import read_audio
from clairvoix.data.files import write_arrays, write_json, write_text
from clairvoix.errors import UserError
from clairvoix.lang.lexicon import Pronunciation, distinct, format_lexicon
from clairvoix.lang.prompt import Prompt, make_prompt
from clairvoix.model import write_language
from clairvoix.pipeline import compute_features
from clairvoix.reading.quality import Quality
from clairvoix.recipe.progress import tell
from clairvoix.recipe.work import Work


def make_lexicon(work: Work) -> None:
    write_language(work.model_folder, work.config)
    lexicon = work.model.lexicon
    entries: dict[str, set[Pronunciation]] = {}
    for shard in work.shards():
        prompts: dict[str, Prompt | str] = {}
        for utterance in work.utterances(shard):
            if utterance.text is not None and not utterance.problem:
                try:
                    prompts[utterance.id] = prompt = make_prompt(utterance.text, lexicon)
                    for word in prompt:
                        entries.setdefault(word.word, set()).update(word.pronunciations)
                except UserError as error:
                    prompts[utterance.id] = str(error)
                    tell(f"{utterance.id}: {error}")
        write_json(work.file("prompts", shard), prompts, indent=None)
    folder = work.root / "data" / "lang"
    write_text(
        folder / "lexicon.txt", format_lexicon({w: distinct(sorted(p)) for w, p in entries.items()})
    )
    write_text(folder / "guessed_words.txt", format_lexicon(lexicon.guessed))
    tell(f"{len(entries)} words, {len(lexicon.guessed)} of them through G2P: see {folder}")


def extract_features(work: Work) -> None:
    for shard in work.shards():
        features = {}
        qualities: dict[str, Quality | str] = {}
        for utterance in work.utterances(shard):
            if not utterance.problem:
                try:
                    computed = compute_features(read_audio(utterance))
                    features[utterance.id], qualities[utterance.id] = computed
                except UserError as error:
                    qualities[utterance.id] = str(error)
                    tell(f"{utterance.id}: {error}")
        write_arrays(work.file("features", shard), features)
        write_json(work.file("quality", shard), qualities, indent=None)
