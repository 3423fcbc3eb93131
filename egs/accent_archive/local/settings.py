"""conf/recipe.yaml explains them."""

from dataclasses import dataclass

from clairvoix.config import StructureConfig


@dataclass(frozen=True)
class Settings:
    seed: int
    native_language: str
    reference_part: str
    structure: StructureConfig
    learner_voices: int
    tokens_per_vowel: int
    replacements: dict[str, str]
    vowels: str
    patterns: list[str]
    tempo: tuple[float, float]
    warp: float
    accents_per_voice: int
    phone_penalty: float
    accent_rules: dict[str, str]
