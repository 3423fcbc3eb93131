"""Trains a classifier on aligned healthy speech, with its classes balanced."""

import copy
import itertools
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import distributed, nn

from clairvoix.checkpoint import Checkpoint, optimiser_tensors, restore_optimiser, seeded
from clairvoix.classifier.batches import cnn_batches, encoder_batches
from clairvoix.classifier.network import Classifier
from clairvoix.config import ClassifierConfig
from clairvoix.features.stream import UNLABELLED, LabelledFrames
from clairvoix.networks import best_device, mixed_precision, take_step, warm_cosine
from clairvoix.optimiser import Shampoo

log = logging.getLogger(__name__)

Batch = Sequence[torch.Tensor]
_VALIDATION_SHARE_OF_EPOCH = 0.03
_EPOCH_DECAY = 0.9


def train_classifier(
    network: Classifier,
    draw: Callable[[int], Sequence[LabelledFrames]],
    validation: Sequence[LabelledFrames],
    config: ClassifierConfig,
    seed: int,
    checkpoint: Checkpoint,
) -> None:
    """`draw` gives an epoch's recordings. Under torchrun, the processes share each batch."""
    spread = distributed.is_initialized()
    rank, processes = (distributed.get_rank(), distributed.get_world_size()) if spread else (0, 1)
    optimiser = _optimiser(network.to(best_device()), config)
    chances, offsets = _balance(draw(0), network.output.out_features)
    steps = max(1, config.frames_per_epoch // config.batch_size)
    checks = 1 + int(steps * _VALIDATION_SHARE_OF_EPOCH) if validation else 0
    unaugmented = _batches(
        network, validation, chances, replace(config, augment=None), seeded(seed)
    )
    held_out = list(itertools.islice(unaugmented, checks))
    first, saved = checkpoint.load()
    losses, best = saved["history"]["losses"].tolist() if first else [], saved.get("best", {})
    if first:
        network.load_state_dict(saved["network"])
        restore_optimiser(optimiser, saved.get("optimiser", {}))
    trained = nn.parallel.DistributedDataParallel(network) if spread else network
    share = replace(config, batch_size=max(1, config.batch_size // processes))
    for epoch in range(first, config.epochs):
        if best and len(losses) - 1 - np.argmin(losses) >= (config.patience or 0):
            break
        batches = _batches(network, draw(epoch), chances, share, seeded(seed, epoch + 1, rank))
        network.train()
        for step, (stretches, windows, targets) in zip(range(steps), batches, strict=False):
            done = epoch + step / steps
            network.dropout = float(np.interp(done, (0, config.epochs), config.dropout))
            with mixed_precision(stretches.device):
                logits = trained(stretches, windows)["logits"] + offsets
            loss = nn.functional.cross_entropy(
                logits, targets, label_smoothing=config.label_smoothing
            )
            take_step(optimiser, loss, _learning_rate(done, config))
        log.info("epoch %d of %d: last batch's loss %.3f", epoch + 1, config.epochs, loss.item())
        if held_out:
            losses.append(_validate(network.eval(), held_out, offsets))
            if config.patience is not None and losses[-1] == min(losses):
                best = copy.deepcopy(network.state_dict())
        if rank == 0:
            checkpoint.save(
                epoch + 1,
                network=network.state_dict(),
                optimiser=optimiser_tensors(optimiser),
                history={"losses": torch.tensor(losses, dtype=torch.float64)},
                best=best,
            )
    if best:
        network.load_state_dict(best)
    network.eval()


def _balance(examples: Sequence[LabelledFrames], phones: int) -> tuple[np.ndarray, torch.Tensor]:
    """Each phone's chance of being drawn, and an offset for its logit during training.

    Drawn as often as the others, the rarest phones would be learnt by heart. They are drawn a
    little less, and the offset makes up the difference.
    """
    labels = np.concatenate([example.labels for example in examples])
    counts = np.bincount(labels[labels != UNLABELLED], minlength=phones) + 1
    chances = 1 / (counts + 0.15 * counts.mean())
    return chances, torch.from_numpy(np.log(counts * chances)).float().to(best_device())


def _batches(
    network: Classifier,
    examples: Sequence[LabelledFrames],
    chances: np.ndarray,
    config: ClassifierConfig,
    rng: np.random.Generator,
) -> Iterator[Batch]:
    if config.encoder:
        batches = encoder_batches(network, examples, chances, config.batch_size, rng)
    else:
        batches = cnn_batches(examples, chances, config, rng)
    return ([torch.from_numpy(array).to(best_device()) for array in batch] for batch in batches)


def _optimiser(network: Classifier, config: ClassifierConfig) -> torch.optim.Optimizer:
    hidden = [p for name, p in network.named_parameters() if p.ndim > 1 and "output" not in name]
    others = [p for p in network.parameters() if all(p is not weights for weights in hidden)]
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


@torch.no_grad()
def _validate(network: Classifier, batches: Iterable[Batch], offsets: torch.Tensor) -> float:
    results = [
        (network(stretches, windows)["logits"], targets) for stretches, windows, targets in batches
    ]
    logits, targets = map(torch.cat, zip(*results, strict=True))
    loss = nn.functional.cross_entropy(logits + offsets, targets).item()
    accuracy = (logits.argmax(dim=1) == targets).float().mean().item()
    log.info("validation speakers: loss %.3f, accuracy %.3f", loss, accuracy)
    return loss
