"""Each shortcut gives what the plain way would."""

import contextlib
import subprocess
import sys

import kaldifst
import numpy as np
import pytest
import spoken
import torch
from hypothesis import given
from hypothesis import strategies as st
from lhotse.features.kaldi.layers import Wav2LogFilterBank
from praatio import textgrid

import clairvoix
from clairvoix.alignment import network
from clairvoix.alignment.engine_kaldi import KaldiEngine
from clairvoix.alignment.grammar import make_grammar
from clairvoix.alignment.graph import make_graph
from clairvoix.batches import share_out
from clairvoix.config import GrammarConfig
from clairvoix.data.alignments import Interval
from clairvoix.features.mel import log_mel
from clairvoix.features.normalise import normalise, pad_edges
from clairvoix.lang.prompt import make_prompt
from clairvoix.report.textgrid import format_textgrid

SPEECH = spoken.at_rate(16000).astype(np.float32)


@pytest.fixture(scope="module")
def model():
    return clairvoix.load_model()


@pytest.fixture
def in_float32(monkeypatch):
    return lambda: monkeypatch.setattr(network, "mixed_precision", contextlib.nullcontext)


@pytest.mark.parametrize(
    "samples",
    [SPEECH, SPEECH[4000:5759], np.tile(SPEECH, 3) / 1000, SPEECH + 0.1 * SPEECH.std(), 0 * SPEECH],
    ids=["speech", "short", "long and quiet", "offset", "silence"],
)
def test_log_mel_is_lhotses_filter_bank(samples):
    bank = Wav2LogFilterBank(16000, frame_length=0.02, num_filters=40, high_freq=7600)
    theirs = bank(torch.from_numpy(32768 * samples)[None])[0, : len(samples) // 160].numpy()
    # Half precision has eleven bits.
    np.testing.assert_allclose(log_mel(samples), theirs, rtol=2**-11, atol=0.005)


def test_the_binary_graph_holds_every_arc_and_ending(model):
    prompt = make_prompt("the record of a read", model.lexicon)
    graph = make_graph(make_grammar(len(prompt), GrammarConfig()), prompt, model.language)
    plain = kaldifst.StdVectorFst()
    for _ in range(graph.states):
        plain.add_state()
    plain.start = 0
    for (source, target, column, label), weight in zip(graph.arcs, graph.weights, strict=True):
        plain.add_arc(source, kaldifst.StdArc(column + 1, label + 1, -weight, target))
    for state, weight in graph.finals.items():
        plain.set_final(state, -weight)
    assert KaldiEngine().compile(graph).to_str() == plain.to_str()


def test_chunks_and_padding_leave_the_networks_output_alone(model, in_float32):
    in_float32()
    frames, aligner = log_mel(np.tile(SPEECH, 9)), model.aligner.network.cpu()
    whole = aligner(torch.from_numpy(pad_edges(normalise(frames), network.CONTEXT))[None])[0]
    np.testing.assert_allclose(aligner.log_posteriors(frames), whole.log_softmax(1), atol=1e-3)


def test_bfloat16_stays_close_to_float32(model, in_float32):
    def phones():
        (result,) = clairvoix.align(spoken.PATH, text=spoken.TEXT, model=model).utterances
        return [phone for word in result.reading.words for phone in word.phones]

    fast, fast_states = phones(), model.aligner.network.log_posteriors(log_mel(SPEECH))
    in_float32()
    exact, exact_states = phones(), model.aligner.network.log_posteriors(log_mel(SPEECH))
    assert np.abs(np.exp(fast_states) - np.exp(exact_states)).max() < 0.05
    assert [phone.phone for phone in fast] == [phone.phone for phone in exact]
    for one, other in zip(fast, exact, strict=True):
        assert (one.start, one.end) == pytest.approx((other.start, other.end), abs=0.011)


def test_results_depend_on_neither_the_jobs_nor_the_batch(model, tmp_path):
    for times in (1, 2, 7):
        path = tmp_path / f"{times}.wav"
        spoken.write(path, np.tile(spoken.SAMPLES, times), text=" ".join([spoken.TEXT] * times))
    together = clairvoix.align(tmp_path, model=model).utterances
    assert [len(result.reading.kept) for result in together] == [9, 18, 63]
    assert clairvoix.align(tmp_path, model=model, nj=2).utterances == together
    assert clairvoix.align(tmp_path / "2.wav", model=model).utterances == together[1:2]


@given(st.integers(1, 300), st.integers(1, 8))
def test_groups_hold_every_recording_in_order_and_feed_every_job(recordings, jobs):
    groups = share_out(list(range(recordings)), jobs)
    assert sum(groups, []) == list(range(recordings))
    assert len(groups) >= min(recordings, jobs)


@given(st.lists(st.integers(0, 1200), unique=True), st.lists(st.booleans(), min_size=1))
def test_a_textgrid_is_what_praatio_writes(tmp_path_factory, frames, labelled):
    times = [frame / 100 for frame in sorted(frames)]
    spans = zip(times, times[1:], labelled, strict=False)
    tiers = {"words": [Interval(a, b, 'où "x"') for a, b, used in spans if used], "miscues": []}
    grid, path = textgrid.Textgrid(0.0, 12.0), tmp_path_factory.mktemp("grid") / "a.TextGrid"
    for name, intervals in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, intervals, 0.0, 12.0))
    grid.save(str(path), "long_textgrid", includeBlankSpaces=True)
    assert format_textgrid(tiers, 12.0) == path.read_text(encoding="utf-8")


@pytest.mark.parametrize("verb", ["align", "assess"])
def test_a_command_imports_only_what_it_needs(verb, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "clairvoix", verb, spoken.PATH, tmp_path]
    run = subprocess.run([*command, "--text", spoken.TEXT], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.returncode == 0 and "torch" in imported
    assert not imported & {"lhotse", "torchaudio", "scipy", "sklearn", "matplotlib", "pandas"}
