"""Stage 12's figures: a folder for each rated corpus."""

import logging
import re
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import torch
from matplotlib.figure import Figure

from clairvoix.data.audio import read_audio
from clairvoix.data.files import write_bytes
from clairvoix.data.outputs import claiming
from clairvoix.data.utterance import Sitting
from clairvoix.errors import UserError
from clairvoix.recipe import layout
from clairvoix.recipe.work import Work
from clairvoix.study.cohorts import Cohort, by_group, main_cohorts
from clairvoix.study.plots import features, frames, ratings
from clairvoix.study.plots.canvas import Drawing, render

_log = logging.getLogger(__name__)


def illustrate(work: Work, cohorts: Sequence[Cohort], shard_of: Mapping[Sitting, str]) -> None:
    drawings: dict[str, Drawing] = {"reference_confusions.png": partial(_reference, work)}
    for number, corpus in enumerate(dict.fromkeys(cohort.corpus for cohort in cohorts), 1):
        # The number keeps apart two names that differ only in what a file's name cannot hold.
        folder = "-".join([str(number), *re.findall(r"[^\W_]+", corpus.lower()[:40] or "rated")])
        own = _corpus_drawings(work, [c for c in cohorts if c.corpus == corpus], shard_of)
        drawings |= {f"{folder}/{name}.png": drawing for name, drawing in own.items()}
    images = {
        name: png for name, own in drawings.items() if (png := render(own, work.model.notice))
    }
    with claiming(work.root / layout.FIGURES, list(images)):
        for name, png in images.items():
            write_bytes(work.root / layout.FIGURES / name, png)


def _corpus_drawings(
    work: Work, cohorts: list[Cohort], shard_of: Mapping[Sitting, str]
) -> dict[str, Drawing]:
    scales, language = work.config.ratings, work.model.language
    main = max(main_cohorts(cohorts), key=lambda own: sum(bool(v.ratings) for v in own.visits))
    groups = by_group(main.visits) or {"all speakers": main.visits}
    confusions = {name: np.sum([v.confusions for v in own], axis=0) for name, own in groups.items()}
    visits = [visit for cohort in cohorts for visit in cohort.visits]
    return {
        "ratings": partial(ratings.rating_pairs, main, scales),
        "spider": partial(ratings.spider, main, scales),
        "posteriors": partial(_posteriors, work, main, shard_of),
        "confusions": partial(
            frames.confusion_maps, f"Confusions: {main.title}", confusions, language
        ),
        "measures": partial(ratings.measure_scatters, cohorts, scales),
        "anps": partial(features.anps_map, main, scales),
        "anps_layers": partial(features.anps_map, main, scales, per_layer=True),
        "groups": partial(features.group_boxes, main, scales),
        "two_readings": partial(features.two_readings, main.corpus, visits),
        "predictions": partial(ratings.prediction_scatters, cohorts, scales),
        "seconds": partial(ratings.scores_per_second, main, scales),
        "attribution": partial(features.attribution_map, main, scales),
    }


def _reference(work: Work) -> Figure | None:
    language, rows = work.model.language, work.read_table(layout.CONFUSIONS)
    counts = np.array([list(row.values())[1 : len(language.classes) + 2] for row in rows], float)
    return frames.confusion_maps("Confusions", {"reference set": counts}, language)


def _posteriors(work: Work, cohort: Cohort, shard_of: Mapping[Sitting, str]) -> Figure | None:
    """Of the median speaker by balanced accuracy; among the controls, if there are any."""
    heard = [visit for visit in cohort.visits if visit.confusions.any()]
    typical = [visit for visit in heard if not visit.is_patient] or heard
    if not typical:
        return None
    visit = sorted(typical, key=lambda v: v.accepted.balanced_accuracy or 0)[len(typical) // 2]
    accepted = {own.id for own in visit.recordings if own.status == "accepted"}
    shard = shard_of[visit.accepted.sitting]
    results = work.read_results("heard", shard)
    result = next(own for own in results if own.utterance.id in accepted and own.reading.kept)
    try:
        samples = read_audio(result.utterance).samples
    except UserError as error:  # No other part of this stage needs the corpus to be there still.
        _log.warning("no figure of frame posteriors: %s", error)
        return None
    model, signals = work.model, work.signals(shard)[result.utterance.id]
    shown = frames.shown_frames(result.reading, model.language)
    logits = [own for _, own, _ in model.classifier.respond(signals.classifier_input, shown)]
    posteriors = torch.cat(logits).softmax(dim=1).numpy()
    title = f"How each frame is labelled: {result.utterance.id}"
    return frames.posteriors_over_waveform(
        title, samples, result.reading, posteriors, model.language
    )
