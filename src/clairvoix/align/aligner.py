"""Aligns recordings with their prompts."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from clairvoix.align.engine import load_engine, search_widening
from clairvoix.align.grammar import make_grammar
from clairvoix.align.graph import Label, make_graph
from clairvoix.align.network import AlignerNetwork
from clairvoix.align.segments import FrameScores, Segment, fill_gap, find_gaps, read_segments
from clairvoix.align.topology import STATES_PER_PHONE, search_scores
from clairvoix.config import GrammarConfig, SearchConfig
from clairvoix.lang.language import Language
from clairvoix.lang.prompt import Prompt


@dataclass(frozen=True)
class Alignment:
    segments: list[Segment]  # Empty if there is no prompt, or no path through a strict grammar.
    speech: np.ndarray  # Per frame, whether it sounds like speech, whatever the prompt says.
    measures: dict[str, float] = field(default_factory=dict)  # For the validator.


class _Task(NamedTuple):
    heard: FrameScores
    prompt: Prompt
    accent: float = 0.0


class Aligner:
    def __init__(
        self,
        network: AlignerNetwork,
        language: Language,
        grammar: GrammarConfig,
        search: SearchConfig,
    ) -> None:
        self.network = network
        self.language = language
        self.grammar = grammar
        self.config = search
        self.engine = load_engine(search.engine)
        self._make_grammar = functools.lru_cache(128)(make_grammar)
        self._compiled = functools.lru_cache(256)(self._compile)

    def align(
        self, log_mels: Sequence[np.ndarray], prompts: Sequence[Prompt | None]
    ) -> list[Alignment]:
        heard = [self._hear(log_mel) for log_mel in log_mels]
        tasks = {i: _Task(heard[i], prompt) for i, prompt in enumerate(prompts) if prompt}
        found = self._search(tasks, self.grammar)
        if not self.grammar.strict:
            # Settings keen enough to find a fluent reader's slips would bury an accent in false
            # ones. So a reading whose words fit badly is searched again, more tolerantly.
            tasks = {i: task._replace(accent=self._accent(found[i])) for i, task in tasks.items()}
            found |= self._search(
                {i: task for i, task in tasks.items() if task.accent}, self.grammar
            )
            found = {i: self._fill_gaps(found[i], task) for i, task in tasks.items()}
        return [Alignment(found.get(i, []), h.posteriors[:, 0] < 0.5) for i, h in enumerate(heard)]

    def _hear(self, log_mel: np.ndarray) -> FrameScores:
        states = self.network.log_posteriors(log_mel)
        phones = [np.exp(states[:, state::STATES_PER_PHONE]) for state in range(STATES_PER_PHONE)]
        return FrameScores(self.network.likelihoods(states), np.sum(phones, axis=0))

    def _compile(self, prompt: Prompt, grammar: GrammarConfig) -> tuple[Any, list[Label]]:
        graph = make_graph(self._make_grammar(len(prompt), grammar), prompt, self.language)
        return self.engine.compile(graph), graph.labels

    def _search(self, tasks: dict[int, _Task], grammar: GrammarConfig) -> dict[int, list[Segment]]:
        compiled = [self._compiled(task.prompt, grammar) for task in tasks.values()]
        scores = [
            search_scores(
                task.heard.likelihoods,
                float(np.interp(task.accent, (0, 1), self.config.acoustic_scale)),
                float(np.interp(task.accent, (0, 1), self.config.unknown_penalty)),
            )
            for task in tasks.values()
        ]
        paths = search_widening(
            self.engine, [graph for graph, _ in compiled], scores, self.config.beam
        )
        return {
            index: read_segments(path, labels, tasks[index].heard) if path else []
            for index, path, (_, labels) in zip(tasks, paths, compiled, strict=True)
        }

    def _accent(self, segments: list[Segment]) -> float:
        """From 0, when the prompt's words fit as a native's do, to 1."""
        fits = [s.fit for s in segments if s.label.is_whole_word]
        misfit = -np.mean(fits) if fits else np.inf
        return float(np.interp(misfit, self.config.accent_misfit, (0, 1)))

    def _fill_gaps(self, segments: list[Segment], task: _Task) -> list[Segment]:
        """A badly pronounced word is not a missing word: it is aligned to what stands in its place."""
        gaps = dict(enumerate(find_gaps(segments, task.prompt)))
        parts = {
            n: _Task(task.heard.within(gap.frames), task.prompt[gap.positions])
            for n, gap in gaps.items()
        }
        found = self._search(parts, replace(self.grammar, strict=True))
        for n in reversed(gaps):
            segments = fill_gap(segments, gaps[n], found[n])
        return segments
