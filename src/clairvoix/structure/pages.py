"""The dendrogram and the accent browser. Both open offline."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import jinja2
import numpy as np

from clairvoix.data.tables import read_table
from clairvoix.structure.clustering import Tree

_ROW, _TREE_WIDTH, _LETTER = 16, 480, 7.5  # In pixels.


@dataclass(frozen=True)
class Background:
    """What the user says of a speaker. It is only ever shown."""

    sex: str = ""
    age: str = ""
    first_language: str = ""


def read_backgrounds(path: Path) -> dict[str, Background]:
    return {
        row.get("speaker"): Background(*map(row.get, asdict(Background())))
        for row in read_table(path, ["speaker"])
    }


def dendrogram(
    tree: Tree, speakers: Sequence[str], backgrounds: Mapping[str, Background], notice: str | None
) -> str:
    """As SVG, with the root on the left."""
    names = [speakers[tree.members[leaf]] for leaf in tree.order]
    labels = [
        " · ".join(filter(None, [name, *asdict(backgrounds.get(name, Background())).values()]))
        for name in names
    ]
    top = tree.merges[:, 2].max(initial=1e-9)
    places = [(_TREE_WIDTH, _ROW * row) for row in np.argsort(tree.order)]
    forks = []
    for one, other, height, _ in tree.merges:
        (x1, y1), (x2, y2) = places[int(one)], places[int(other)]
        x = _TREE_WIDTH * (1 - height / top)
        forks.append(f"M{x1:.1f} {y1:.1f}H{x:.1f}V{y2:.1f}H{x2:.1f}")
        places.append((x, (y1 + y2) / 2))
    return _render(
        "dendrogram.svg.j2",
        labels=labels,
        forks=forks,
        left_out=len(speakers) - len(names),
        notice=notice,
        row=_ROW,
        tree_width=_TREE_WIDTH,
        width=_TREE_WIDTH + round(_LETTER * max([30, *map(len, labels)])),
    )


def accent_browser(
    distances: np.ndarray,
    tree: Tree,
    speakers: Sequence[str],
    backgrounds: Mapping[str, Background],
    method: str,
    notice: str | None,
) -> str:
    ranks = {tree.members[leaf]: rank for rank, leaf in enumerate(tree.order)}
    people = [
        {"name": name, "rank": ranks.get(n, -1), **asdict(backgrounds.get(name, Background()))}
        for n, name in enumerate(speakers)
    ]
    # The lower triangle in whole thousandths keeps the page small; -1 stands for no distance.
    whole = np.nan_to_num(1000 * distances, nan=-1).round().astype(int)
    triangle = [",".join(map(str, row[:n].tolist())) for n, row in enumerate(whole)]
    return _render(
        "browser.html.j2", people=people, triangle=triangle, method=method, notice=notice
    )


def _render(template: str, **values: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # XML has no way to write a control character, not even escaped.
    unwritable = dict.fromkeys(set(range(32)) - {9, 10, 13}, "\ufffd")
    return environment.get_template(template).render(values).translate(unwritable)
