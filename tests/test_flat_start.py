from dataclasses import replace

import numpy as np
import soundfile

from clairvoix import load_model
from clairvoix.alignment.aligner import Aligner
from clairvoix.alignment.training import Transcribed, train_aligner
from clairvoix.checkpoint import Checkpoint
from clairvoix.features.mel import log_mel
from clairvoix.lang.prompt import make_prompt


def test_silence_is_learnt_from_noisy_recordings(tiny):
    model, rng = load_model(tiny.model), np.random.default_rng(0)
    corpus = []
    for path in sorted(tiny.work.glob("corpora/bref/S0[0-2]/*.sph")):
        samples = np.pad(soundfile.read(path)[0], 8000)
        noisy = samples + rng.normal(0, 0.08 * samples.std(), len(samples))
        prompt = make_prompt(path.with_suffix(".txt").read_text(), model.lexicon)
        corpus.append(Transcribed(log_mel(noisy), prompt))
    config = replace(model.config, aligner=replace(model.config.aligner, epochs=[6.0]))
    network = train_aligner(corpus, [], model.language, config, Checkpoint())
    aligner = Aligner(network, model.language, config.grammar, config.search)
    alignments = aligner.align([item.log_mel for item in corpus], [item.prompt for item in corpus])
    starts = [min(s.start for s in own.segments if s.label.sound != "pause") for own in alignments]
    # Half a second of padding, and the stand-ins' own margin of 0.2 s or more.
    assert np.mean(np.array(starts) >= 65) > 0.95
