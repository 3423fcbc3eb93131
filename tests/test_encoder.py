"""The second classifier, on small encoders with random weights."""

import json

import numpy as np
import pytest
import torch
from helpers import ROOT, read_lines, run_script

import clairvoix as library
from clairvoix.classifier.encoder import Encoder
from clairvoix.config import EncoderConfig

transformers = pytest.importorskip("transformers")


def save_encoder(kind, folder):
    torch.manual_seed(0)
    if kind == "whisper":
        sizes = {"d_model": 48, "encoder_ffn_dim": 48, "decoder_ffn_dim": 8, "decoder_layers": 1}
        config = transformers.WhisperConfig(**sizes, encoder_layers=2, init_std=0.1)
        parts = transformers.WhisperModel(config), transformers.WhisperFeatureExtractor()
    else:
        sizes = {"hidden_size": 48, "intermediate_size": 48, "conv_dim": [16] * 7}
        config = transformers.Wav2Vec2Config(**sizes, num_hidden_layers=2)
        parts = transformers.Wav2Vec2Model(config), transformers.Wav2Vec2FeatureExtractor()
    for part in parts:
        part.save_pretrained(folder)
    return parts[0].eval(), parts[1]


@pytest.mark.parametrize("kind", ["whisper", "wav2vec2"])
def test_states_keep_time_whatever_the_gain_and_the_silence(kind, tmp_path):
    save_encoder(kind, tmp_path)
    encoder = Encoder(EncoderConfig(str(tmp_path), 1))
    sound = np.pad(np.random.default_rng(0).normal(0, 0.1, 17 * 16000).astype(np.float32), 8000)
    plain, padded = encoder.encode(sound), encoder.encode(np.pad(sound / 8, (16000, 48000)))
    assert (plain.shape, padded.shape) == ((900, 48), (1100, 48))
    np.testing.assert_allclose(padded[50:950], plain, atol=0.02)
    with pytest.raises(library.UserError, match="only 2 layers"):
        Encoder(EncoderConfig(str(tmp_path), 3))


@torch.no_grad()
def test_our_pass_through_whisper_equals_its_own_on_thirty_seconds(tmp_path):
    model, extractor = save_encoder("whisper", tmp_path)
    sound = np.random.default_rng(0).normal(0, 0.1, 30 * 16000).astype(np.float32)
    mel = extractor(sound, sampling_rate=16000, return_tensors="pt").input_features
    expected = model.encoder(mel, output_hidden_states=True).hidden_states[1][0].numpy()
    ours = Encoder(EncoderConfig(str(tmp_path), 1))._states(sound[:-320])
    assert np.corrcoef(ours[:1400].ravel(), expected[:1400].ravel())[0, 1] > 0.999


def test_a_recipe_with_an_encoder_gives_a_model_that_assesses(work_copy, sentence, tmp_path):
    save_encoder("whisper", tmp_path / "encoder")
    encoder = json.dumps({"name": str(tmp_path / "encoder"), "layer": 1})
    settings = (ROOT / "conf/tiny.yaml").read_text()
    config = tmp_path / "encoder.yaml"
    config.write_text(settings.replace("classifier: {", f"classifier: {{encoder: {encoder}, "))
    run = run_script("run.sh", "--config", config, "--work-dir", work_copy, "--stage", 7)
    assert run.returncode == 0, run.stderr
    figures = json.loads((work_copy / "exp/classifier/reference.json").read_text())
    assert figures["balanced_accuracy"] > 0.3  # Chance is one in thirty.
    library.assess(sentence.path, tmp_path / "out", model=work_copy / "model")
    (line,) = read_lines(tmp_path / "out").values()
    assert 0 <= line["scores"]["severity"] <= 10
