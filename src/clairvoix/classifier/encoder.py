"""The second classifier: a frozen pretrained encoder, under the same fully connected layers."""

from typing import Any

import numpy as np
import torch
from torch import nn

from clairvoix.classifier.network import Classifier
from clairvoix.config import EncoderConfig
from clairvoix.data.audio import SAMPLE_RATE
from clairvoix.errors import UserError
from clairvoix.features.mel import FRAME_RATE
from clairvoix.features.normalise import active_frames
from clairvoix.networks import for_inference

STATE_RATE = 50
_HOP = SAMPLE_RATE // STATE_RATE
_CHUNK, _OVERLAP, _MARGIN, _SHAPE_STEP = 800, 50, 15, 10  # In states.
_LEVEL = 0.05


class EncoderHead(Classifier):
    mean: torch.Tensor
    deviation: torch.Tensor

    def __init__(self, phones: int, size: int) -> None:
        super().__init__(size, phones)
        self.embedding_size = size
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("deviation", torch.ones(size))

    def rows(self, features: np.ndarray) -> np.ndarray:
        return (features - self.mean.cpu().numpy()) / self.deviation.cpu().numpy()

    def row_of(self, frames: np.ndarray, rows: int) -> np.ndarray:
        return np.minimum(frames * STATE_RATE // FRAME_RATE, rows - 1)

    def gather(self, stretches: torch.Tensor, windows: torch.Tensor) -> torch.Tensor:
        return stretches[torch.arange(len(stretches))[:, None], windows].flatten(0, 1)


class Encoder:
    """wav2vec2 and its kin, or Whisper's encoder, cut off above the layer that is used."""

    def __init__(self, config: EncoderConfig) -> None:
        model, extractor = _load(config.name)
        self._extractor = extractor if model.config.model_type == "whisper" else None
        layers = model.encoder.layers
        if config.layer > len(layers):
            raise UserError(f"{config.name} has only {len(layers)} layers")
        model.encoder.layers = layers[: config.layer]
        self._network = for_inference(model.encoder if self._extractor else model)
        self._unit_level = getattr(extractor, "do_normalize", False)
        self.size: int = model.config.hidden_size

    def encode(self, samples: np.ndarray) -> np.ndarray:
        """A state per 20 ms. Neither the level nor the silence at the ends changes them."""
        count = len(samples) // _HOP
        power = np.square(samples[: count * _HOP]).reshape(count, _HOP).mean(axis=1) + 1e-20
        active = np.flatnonzero(active_frames(power))
        samples = samples * float((1 if self._unit_level else _LEVEL) / power[active].mean() ** 0.5)
        start, end = max(0, active[0] - _MARGIN), min(count, active[-1] + 1 + _MARGIN)
        chunks = []
        for first in range(start, end, _CHUNK):
            low, high = max(start, first - _OVERLAP), min(end, first + _CHUNK + _OVERLAP)
            states = self._states(samples[low * _HOP : high * _HOP])
            chunks.append(states[first - low : min(end, first + _CHUNK) - low])
        return np.pad(np.concatenate(chunks), ((start, count - end), (0, 0)), mode="edge")

    @torch.no_grad()
    def _states(self, samples: np.ndarray) -> np.ndarray:
        # wav2vec2 gives one state too few unless the audio runs on a little.
        samples = np.pad(samples, (0, _HOP + -(len(samples) + _HOP) % (_SHAPE_STEP * _HOP)))
        weights = next(self._network.parameters())
        if self._extractor:
            mel = self._extractor(samples, sampling_rate=SAMPLE_RATE, padding="longest")
            states = self._whisper(torch.from_numpy(np.array(mel.input_features)).to(weights))
        else:
            states = self._network(torch.from_numpy(samples[None]).to(weights)).last_hidden_state
        return states[0].float().clamp(-6e4, 6e4).half().cpu().numpy()

    def _whisper(self, mel: torch.Tensor) -> torch.Tensor:
        """Whisper's own forward pass insists on 30 s, which is mostly padding for a sentence."""
        network, gelu = self._network, nn.functional.gelu
        states = gelu(network.conv2(gelu(network.conv1(mel)))).transpose(1, 2)
        states = states + network.embed_positions.weight[: states.shape[1]]
        for layer in network.layers:
            states = layer(states, None)
        return states


def _load(name: str) -> tuple[Any, Any]:
    try:
        from transformers import AutoFeatureExtractor, AutoModel
    except ImportError as error:
        raise UserError("an encoder needs the extra: pip install 'clairvoix[encoder]'") from error
    try:
        model = AutoModel.from_pretrained(name, use_safetensors=True, dtype=torch.float32)
        return model, AutoFeatureExtractor.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise UserError(f"cannot load the encoder {name}: {error}") from error
