"""Does the validator accept each test reading with its own text, and reject it with others'?"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

import clairvoix
from clairvoix.data.files import write_text
from clairvoix.data.tables import markdown_table, write_table
from clairvoix.data.utterance import Utterance
from clairvoix.errors import errors_as_messages
from clairvoix.reading.result import Result
from clairvoix.recipe.progress import tell
from clairvoix.recipe.work import Work

_OTHER_TEXTS = 10  # For each reading.
_RESAMPLES = 2000
_SETS = {"train": "the aligner's", "rated": "the validator's", "reference": "test"}


def judge(work: Work, name: str, pairs: list[tuple[Utterance, str]]) -> list[Result]:
    table = work.root / "exp" / "test" / f"{name}.csv"
    rows = [{"file": u.file, "speaker": u.speaker, "text": text} for u, text in pairs]
    write_table(table, rows, ["file", "speaker", "text"])
    return clairvoix.align(table, table.with_suffix(""), model=work.model).utterances


def share(results: list[Result], status: str, rng: np.random.Generator) -> tuple[str, str, str]:
    """Its count, its share, and a 95% interval from resampling speakers. An error is a miss."""
    totals = Counter(result.utterance.speaker for result in results)
    hits = Counter(result.utterance.speaker for result in results if result.status == status)
    counts = np.array([(hits[speaker], totals[speaker]) for speaker in totals])
    sums = rng.choice(counts, (_RESAMPLES, len(counts))).sum(axis=1)
    low, high = np.percentile(sums[:, 0] / sums[:, 1], [2.5, 97.5])
    found = hits.total()
    # Resampling cannot show a miss where there was none.
    interval = f"{low:.1%} to {high:.1%}" if 0 < found < len(results) else "none"
    return f"{found} of {len(results)}", f"{found / len(results):.1%}", interval


def main(work: Work) -> None:
    rng = np.random.default_rng(work.config.seed)
    readings = [u for shard in work.shards("reference") for u in work.utterances(shard)]
    texts = sorted({u.text for u in readings if u.text})
    own = judge(work, "own_text", [(u, u.text or "") for u in readings])
    mismatched = [
        (u, text)
        for u in readings
        for text in rng.permutation([t for t in texts if t != u.text])[:_OTHER_TEXTS].tolist()
    ]
    others = judge(work, "other_text", mismatched)
    figures = markdown_table(
        ("Test readings", "Count", "Share", "95% interval over speakers"),
        [
            ("accepted with their own text", *share(own, "accepted", rng)),
            ("rejected with another's text", *share(others, "rejected", rng)),
        ],
    )
    sets = [
        (name, own)
        for role, name in _SETS.items()
        for own in work.contents.trained_on[role].split("; ")
    ]
    parts = ["# Results", figures, "## Data", markdown_table(("Set", "Speech"), sets)]
    if reasons := Counter(reason for result in own for reason in result.reasons):
        parts += ["## Why readings of their own text were not accepted"]
        parts += [markdown_table(("Reason", "Readings"), reasons.most_common())]
    write_text(work.root / "RESULTS.md", "\n\n".join(parts) + "\n")
    tell(figures)


if __name__ == "__main__":
    with errors_as_messages():
        main(Work(Path(sys.argv[1])))
