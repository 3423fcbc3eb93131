"""Trains the CNN on aligned healthy speech, with its classes balanced."""

import copy
import itertools
import logging
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch

from clairvoix.classifier.cnn import CONTEXT, PhoneCnn
from clairvoix.config import AugmentConfig, ClassifierConfig
from clairvoix.features.stream import UNLABELLED, LabelledFrames, cut_stretches, training_pools
from clairvoix.networks import best_device, mixed_precision, take_step, warm_cosine
from clairvoix.optimiser import Shampoo

log = logging.getLogger(__name__)

Batch = tuple[torch.Tensor, torch.Tensor, torch.Tensor]  # Stretches, windows, targets.
_VALIDATION_SHARE_OF_EPOCH = 0.03
_EPOCH_DECAY = 0.9


def train_cnn(
    training: Sequence[LabelledFrames],
    validation: Sequence[LabelledFrames],
    phones: int,
    config: ClassifierConfig,
    seed: int,
) -> PhoneCnn:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    cnn = PhoneCnn(phones, config).to(best_device())
    optimiser = _optimiser(cnn, config)
    labels = np.concatenate([example.labels for example in training])
    counts = np.bincount(labels[labels != UNLABELLED], minlength=phones) + 1
    # Drawn as often as the others, the rarest phones would be learnt by heart. They are drawn a
    # little less, and an offset on the logits during training makes up the difference.
    chances = 1 / (counts + 0.15 * counts.mean())
    offsets = torch.from_numpy(np.log(counts * chances)).float().to(best_device())
    batches = _batches(training, chances, config, config.augment, rng)
    steps = max(1, config.frames_per_epoch // config.batch_size)
    checks = 1 + int(steps * _VALIDATION_SHARE_OF_EPOCH) if validation else 0
    held_out = list(itertools.islice(_batches(validation, chances, config, None, rng), checks))
    best_loss, best_epoch, best = np.inf, 0, cnn
    for epoch in range(config.epochs):
        cnn.train()
        for step in range(steps):
            stretches, windows, targets = next(batches)
            cnn.dropout = float(np.interp(epoch + step / steps, (0, config.epochs), config.dropout))
            with mixed_precision(stretches.device):
                logits = cnn(stretches, windows)["logits"] + offsets
            loss = torch.nn.functional.cross_entropy(
                logits, targets, label_smoothing=config.label_smoothing
            )
            take_step(optimiser, loss, _learning_rate(epoch + step / steps, config))
        log.info("epoch %d of %d: last batch's loss %.3f", epoch + 1, config.epochs, loss.item())
        if held_out:
            held_out_loss = _validate(cnn.eval(), held_out, offsets)
            if config.patience is not None and held_out_loss < best_loss:
                best_loss, best_epoch, best = held_out_loss, epoch, copy.deepcopy(cnn)
            elif config.patience is not None and epoch - best_epoch >= config.patience:
                break
    return best.eval()


def _optimiser(cnn: PhoneCnn, config: ClassifierConfig) -> torch.optim.Optimizer:
    hidden = [p for name, p in cnn.named_parameters() if p.ndim > 1 and "output" not in name]
    others = [p for p in cnn.parameters() if all(p is not weights for weights in hidden)]
    groups = [
        {"params": hidden, "weight_decay": config.weight_decay},
        {"params": others, "weight_decay": 0.0},
    ]
    if config.optimiser == "sgd":
        return torch.optim.SGD(groups, lr=config.learning_rate)
    return Shampoo(groups)


def _learning_rate(epochs_done: float, config: ClassifierConfig) -> float:
    if config.schedule == "exponential":
        return config.learning_rate * float(_EPOCH_DECAY**epochs_done)
    return config.learning_rate * warm_cosine(epochs_done / config.epochs)


@torch.inference_mode()
def _validate(cnn: PhoneCnn, batches: Iterable[Batch], offsets: torch.Tensor) -> float:
    results = [
        (cnn(stretches, windows)["logits"], targets) for stretches, windows, targets in batches
    ]
    logits, targets = map(torch.cat, zip(*results, strict=True))
    loss = torch.nn.functional.cross_entropy(logits + offsets, targets).item()
    accuracy = (logits.argmax(dim=1) == targets).float().mean().item()
    log.info("validation speakers: loss %.3f, accuracy %.3f", loss, accuracy)
    return loss


def _batches(
    examples: Sequence[LabelledFrames],
    chances: np.ndarray,
    config: ClassifierConfig,
    augment: AugmentConfig | None,
    rng: np.random.Generator,
) -> Iterator[Batch]:
    """Frames drawn by their phone's chance, several to a stretch so that they share convolutions.

    A stretch is drawn by the sum of its frames' chances, then its frames by their share of that
    sum, which leaves each frame its own chance overall.
    """
    length = config.stretch_frames
    per_stretch = max(1, length // 2)
    stretches = max(1, config.batch_size // per_stretch)
    for inputs, labels in training_pools(examples, augment, CONTEXT, True, rng):
        weights = np.where(labels == UNLABELLED, 0.0, chances[labels])
        totals = np.convolve(weights[CONTEXT:-CONTEXT], np.ones(length), mode="valid")
        shape = (max(1, len(labels) // (4 * config.batch_size)), stretches)
        for starts in CONTEXT + rng.choice(len(totals), shape, p=totals / totals.sum()):
            batch, targets = cut_stretches(inputs, labels, starts, length, CONTEXT)
            running = weights[starts[:, None] + np.arange(length)].cumsum(axis=1)
            marks = (np.arange(per_stretch) + rng.random((stretches, 1))) / per_stretch
            windows = (running[:, None, :] <= (marks * running[:, -1:])[:, :, None]).sum(axis=2)
            drawn = np.take_along_axis(targets, windows, axis=1).ravel()
            first, second, third = (
                torch.from_numpy(a).to(best_device()) for a in (batch, windows, drawn)
            )
            yield first, second, third
