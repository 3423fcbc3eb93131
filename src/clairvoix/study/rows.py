"""What the study's tables share."""

from typing import Any

from clairvoix.study.statistics import Estimate, holm

Row = dict[str, Any]
P_VALUES = ("p", "p_holm")


def columns(name: str, estimate: Estimate) -> Row:
    return {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}


def method(ranked: bool) -> str:
    return "Spearman" if ranked else "Pearson"


def corrected(family: list[Row]) -> list[Row]:
    """Fills in `p_holm`, over these rows' tests."""
    p_values = holm([row["p"] for row in family])
    return [row | {"p_holm": p} for row, p in zip(family, p_values, strict=True)]


def select(rows: list[Row], **wanted: object) -> list[Row]:
    return [row for row in rows if all(row[key] == value for key, value in wanted.items())]
