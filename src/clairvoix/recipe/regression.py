"""Stage 10: learns the ratings. No speaker is scored by a predictor that has heard them."""

from collections.abc import Sequence

import torch

from clairvoix.data.files import write_jsonl
from clairvoix.model import PREDICTOR
from clairvoix.networks import load_weights, save_weights
from clairvoix.reading.result import Result
from clairvoix.recipe.classification import stored_examples
from clairvoix.recipe.progress import tell
from clairvoix.recipe.work import Work
from clairvoix.scoring.predictor import Example, Predictor, assign_folds

_MIN_SPEAKERS = 3


def learn_ratings(work: Work) -> None:
    results = {shard: work.judged(shard) for shard in work.shards("rated")}
    pairs = [pair for shard in results for pair in stored_examples(work, shard, results[shard])]
    training = [
        example
        for result, example in pairs
        if result.status == "accepted"
        and not result.utterance.held_out
        and example.rating.any_score
    ]
    config, path = work.config, work.model_folder / PREDICTOR
    folds = assign_folds((e.sitting.speaker for e in training), config.scoring.folds, config.seed)
    path.unlink(missing_ok=True)
    if len(folds) < _MIN_SPEAKERS:
        tell(f"Only {len(folds)} speakers have ratings, so the model will give ANPS but no scores.")
    else:
        for fold in sorted(set(folds.values())):
            predictor = _fit(work, [e for e in training if folds[e.sitting.speaker] != fold])
            _score(
                predictor, [pair for pair in pairs if folds.get(pair[1].sitting.speaker) == fold]
            )
        save_weights(_fit(work, training), path)
        saved = load_weights(work.model.new_predictor(), path)
        _score(saved, [pair for pair in pairs if pair[1].sitting.speaker not in folds])
    for shard in results:
        write_jsonl(work.file("scores", shard), results[shard])


def _fit(work: Work, examples: Sequence[Example]) -> Predictor:
    torch.manual_seed(work.config.seed)
    predictor = work.model.new_predictor()
    predictor.fit(examples, work.config)
    return predictor


def _score(predictor: Predictor, pairs: Sequence[tuple[Result, Example]]) -> None:
    for result, example in pairs:
        result.scores = predictor.score(result.reading, example.blocks, example.facts)
