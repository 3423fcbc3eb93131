"""The settings of pronunciation structures. `docs/structure.md` explains them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StructureConfig:
    cepstra: int = 6  # From c0 up. The higher ones hold more of the voice than of the phone.
    stream_width: int = 6  # Neighbouring cepstra per stream. Narrower streams are less invariant.
    prior_tokens: float = 6.0  # The weight of the speaker's pooled covariance in each event's.
    min_tokens: int = 3  # A phone that was said less often is missing.
    min_share: float = 0.25  # Of all contrasts. A comparison that has fewer gives no distance.
    reach: int = 30  # A phone of a passage is contrasted with this many that follow it.
    relative: bool = True  # Whether a contrast is divided by the usual contrast of its events.
    common_share: float = 0.8  # Of a group's mean structure, taken off its members.

    def __post_init__(self) -> None:
        for name in ("stream_width", "prior_tokens", "min_tokens", "min_share", "reach"):
            if not getattr(self, name) > 0:
                raise ValueError(f"{name} must be above 0")
        if not self.stream_width <= self.cepstra <= 40:
            raise ValueError("cepstra must lie between stream_width and 40")
        if self.min_share > 1 or not 0 <= self.common_share <= 1:
            raise ValueError("a share must lie between 0 and 1")

    def streams(self, dimensions: int) -> list[slice]:
        """Each run of neighbouring cepstra; likewise of their slopes, if the frames hold any."""
        return [
            slice(block + first, block + first + self.stream_width)
            for block in range(0, dimensions, self.cepstra)
            for first in range(self.cepstra - self.stream_width + 1)
        ]
