"""conf/recipe.yaml explains them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    seed: int
    native_language: str
    min_phones: int
    word_events: int
    word_cepstra: int
    stream_widths: list[int]
    warps: list[float]
    digits: str
    word_penalty: float
    hypotheses: int
    perceptron_epochs: int
    imitation_pairs: int
    given_events: int
