"""The verbs beside Montreal Forced Aligner's, on the same WAV files and pronunciations."""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import soundfile
from peers import hours_in, run_mfa, write_mfa_input
from timing import Cost, Row, compare_times, format_seconds, median_seconds, run_timed

import clairvoix
from clairvoix.data.utterance import Utterance
from clairvoix.model import Model

JOBS = 2
_SENTENCE_SECONDS = 5
_COLD_RUNS, _LOADED_RUNS = 3, 20


@dataclass(frozen=True)
class Commands:
    """Every run starts from nothing: it has new folders for its output and its state."""

    model: Model
    mfa_model: Path
    scratch: Path

    def sentence(self, utterances: Sequence[Utterance]) -> Iterator[Row]:
        def seconds(utterance: Utterance) -> float:
            return soundfile.info(utterance.file).duration

        chosen = min(utterances, key=lambda u: abs(seconds(u) - _SENTENCE_SECONDS))
        corpus, dictionary = write_mfa_input([chosen], self._new_folder())
        (audio,) = corpus.glob("*/*.wav")

        def align_one() -> Cost:
            folder = self._new_folder()
            inputs = audio, audio.with_suffix(".lab"), dictionary, self.mfa_model
            return run_mfa(folder, "align_one", *inputs, folder / "out.TextGrid")

        peer = median(align_one().seconds for _ in range(_COLD_RUNS))
        for verb in ("align", "assess"):
            work = f"{verb}, one sentence of {seconds(chosen):.0f} s"
            cold = median(self._ours(verb, audio, 1).seconds for _ in range(_COLD_RUNS))
            yield compare_times(f"{work}, cold", cold, "mfa align_one", peer)
            loaded = self._loaded(verb, audio)
            yield compare_times(f"{work}, model loaded", loaded, "the same, cold", cold)

    def corpus(
        self, name: str, utterances: Sequence[Utterance], verbs: Sequence[str]
    ) -> Iterator[Row]:
        large, dictionary = write_mfa_input(utterances, self._new_folder())
        small, _ = write_mfa_input(utterances[::10], self._new_folder())
        hours, growth = hours_in(large), hours_in(large) / hours_in(small)
        self._ours("align", next(small.glob("*/*.wav")), 1)  # The libraries come off the disk.
        peer = self._mfa_align(large, dictionary)
        for verb in verbs:
            work = f"{verb}, {hours:.2g} h of {name}"
            tenth, whole = self._ours(verb, small, JOBS), self._ours(verb, large, JOBS)
            yield compare_times(work, whole.seconds, "mfa align", peer.seconds)
            yield compare_times(work, whole.seconds, "real time", 3600 * hours)
            yield Row(
                work,
                format_seconds(whole.seconds),
                "every tenth recording",
                format_seconds(tenth.seconds),
                f"{whole.seconds / tenth.seconds:.1f}x the time for {growth:.1f}x the input",
            )
            for baseline, other in (("mfa align", peer), ("every tenth recording", tenth)):
                yield Row(
                    f"{work}, peak memory",
                    f"{whole.gigabytes:.2f} GB",
                    baseline,
                    f"{other.gigabytes:.2f} GB",
                    f"{whole.gigabytes / other.gigabytes:.1f}x the memory",
                )

    def _ours(self, verb: str, source: Path, jobs: int) -> Cost:
        options = "--nj", jobs, "--model", self.model.folder
        out = self._new_folder()
        return run_timed([sys.executable, "-m", "clairvoix", verb, source, out, *options])

    def _loaded(self, verb: str, audio: Path) -> float:
        def call() -> None:
            # A model keeps the graphs of recent prompts, but a new sentence has none.
            self.model.aligner.searcher.forget()
            getattr(clairvoix, verb)(audio, model=self.model)

        return median_seconds(call, _LOADED_RUNS)

    def _mfa_align(self, corpus: Path, dictionary: Path) -> Cost:
        folder = self._new_folder()
        inputs = corpus, dictionary, self.mfa_model
        cost = run_mfa(folder, "align", *inputs, folder / "out", "-j", JOBS)
        # It reports success even if it gave up on some recordings.
        done, given = len([*folder.glob("out/*/*.TextGrid")]), len([*corpus.glob("*/*.wav")])
        print(f"mfa align wrote {done} of {given} TextGrids.", file=sys.stderr)
        return cost

    def _new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))
