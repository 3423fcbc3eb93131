"""Aligns recordings with their prompts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import NamedTuple

import numpy as np

from clairvoix.alignment.accent import WORST_MISFIT, measure_accent, word_misfits
from clairvoix.alignment.engine import BestPath
from clairvoix.alignment.graph import Label
from clairvoix.alignment.network import AlignerNetwork
from clairvoix.alignment.rereading import mark_other_talk
from clairvoix.alignment.searcher import Searcher
from clairvoix.alignment.segments import (
    FrameScores,
    Segment,
    drop_squeezed,
    fill_gap,
    find_gaps,
    find_noises,
    read_segments,
)
from clairvoix.alignment.topology import STATES_PER_PHONE, row_maxima, search_scores
from clairvoix.config import GrammarConfig, SearchConfig
from clairvoix.lang.language import Language
from clairvoix.lang.prompt import Prompt

_LONG_FRAMES = 30_000


@dataclass(frozen=True)
class Alignment:
    segments: list[Segment]  # Empty if there is no prompt, or no path through a strict grammar.
    speech: np.ndarray  # Per frame, whether it sounds like speech, whatever the prompt says.
    measures: dict[str, float] = field(default_factory=dict)  # For the validator.


class _Task(NamedTuple):
    heard: FrameScores
    prompt: Prompt
    accent: float = 0.0


class _Found(NamedTuple):
    segments: list[Segment]
    shortfall: float  # How far the path's log-likelihood lies below that of the best states.


class Aligner:
    def __init__(
        self,
        network: AlignerNetwork,
        language: Language,
        grammar: GrammarConfig,
        search: SearchConfig,
    ) -> None:
        self.network = network
        self.grammar = grammar
        self.config = search
        self.searcher = Searcher(search.engine, language, search.beam, graphs_kept=256)
        # k2 keeps a lattice of the whole recording, which takes gigabytes for an hour.
        engine = "kaldi" if search.engine == "auto" else search.engine
        self._long_searcher = Searcher(engine, language, search.beam, graphs_kept=1)

    def align(
        self, log_mels: Sequence[np.ndarray], prompts: Sequence[Prompt | None]
    ) -> list[Alignment]:
        heard = [self._hear(log_mel) for log_mel in log_mels]
        tasks = {i: _Task(heard[i], prompt) for i, prompt in enumerate(prompts) if prompt}
        found = self._search(tasks, self.grammar, narrow_first=not self.grammar.strict)
        if not self.grammar.strict:
            # Settings keen enough to find a fluent reader's slips would bury an accent in false
            # ones. So a reading whose words fit badly is searched again, more tolerantly.
            tasks = {
                i: task._replace(
                    accent=measure_accent(found[i].segments, len(task.prompt), self.config)
                )
                for i, task in tasks.items()
            }
            found |= self._search({i: t for i, t in tasks.items() if t.accent}, self.grammar)
        return [
            self._finish(found[i], tasks[i]) if i in tasks else Alignment([], scores.speech)
            for i, scores in enumerate(heard)
        ]

    def _hear(self, log_mel: np.ndarray) -> FrameScores:
        states = self.network.log_posteriors(log_mel)
        phones = sum(np.exp(states[:, n::STATES_PER_PHONE]) for n in range(STATES_PER_PHONE))
        return FrameScores(self.network.likelihoods(states), np.asarray(phones))

    def _search(
        self, tasks: dict[int, _Task], grammar: GrammarConfig, narrow_first: bool = False
    ) -> dict[int, _Found]:
        long = [index for index, task in tasks.items() if len(task.heard.posteriors) > _LONG_FRAMES]
        batches = [(self._long_searcher, [index]) for index in long]
        batches.append((self.searcher, [index for index in tasks if index not in long]))
        found = {}
        for searcher, batch in batches:
            prompts, scores = (
                [tasks[i].prompt for i in batch],
                [self._scores(tasks[i]) for i in batch],
            )
            # A long reading is hardly ever faultless.
            narrow = narrow_first and searcher is self.searcher
            paths = searcher.search(prompts, scores, grammar, narrow)
            for index, (path, labels) in zip(batch, paths, strict=True):
                found[index] = self._read(path, labels, tasks[index])
        return found

    def _scores(self, task: _Task) -> np.ndarray:
        settings = (
            self.config.acoustic_scale,
            self.config.unknown_penalty,
            self.config.forgiveness,
        )
        return search_scores(
            task.heard.likelihoods, *(_blend(ends, task.accent) for ends in settings)
        )

    def _read(self, path: BestPath | None, labels: list[Label], task: _Task) -> _Found:
        if path is None:
            return _Found([], np.inf)
        unscaled = path.score / _blend(self.config.acoustic_scale, task.accent)
        shortfall = float(task.heard.best.sum()) - unscaled
        return _Found(read_segments(path, labels, task.heard), shortfall)

    def _finish(self, found: _Found, task: _Task) -> Alignment:
        speech = task.heard.speech
        frames = max(1, int(speech.sum()))
        measures = {
            # Clear speech that fits badly is another text; unclear speech may be a poor speaker's.
            "clarity": float(row_maxima(task.heard.posteriors)[speech].sum()) / frames,
            "word_misfit": fmean(word_misfits(found.segments, len(task.prompt))),
            "path_misfit": min(found.shortfall / frames, WORST_MISFIT),
        }
        segments = drop_squeezed(found.segments) if task.accent > 0.5 else found.segments
        segments = self._fill_gaps(segments, task)
        if task.accent:
            segments = mark_other_talk(segments)
        noises = find_noises(segments, task.heard)
        for noise in noises:
            speech[noise.start : noise.end] = False
        starts = {noise.start for noise in noises}
        return Alignment([s for s in segments if s.start not in starts], speech, measures)

    def _fill_gaps(self, segments: list[Segment], task: _Task) -> list[Segment]:
        """A badly pronounced word is not missing: it is aligned to what stands in its place."""
        gaps = dict(enumerate(find_gaps(segments, task.prompt)))
        parts = {
            number: _Task(task.heard.within(gap.frames), task.prompt[gap.positions])
            for number, gap in gaps.items()
        }
        found = self._search(parts, replace(self.grammar, strict=True))
        for number in reversed(gaps):
            segments = fill_gap(segments, gaps[number], found[number].segments)
        return segments


def _blend(ends: tuple[float, float], share: float) -> float:
    return ends[0] + share * (ends[1] - ends[0])
