"""The French recipe's results against the truth planted in its synthetic stand-ins."""

import argparse
from pathlib import Path

from speech import print_table

from clairvoix.data.files import read_json, read_jsonl

_BANDS = {"controls": (0, 0), "grade 0.2 to 0.79": (0.2, 0.79), "grade 0.8 to 1": (0.8, 1)}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("work", type=Path, help="the work folder of ./run.sh")
    work = options.parse_args().work
    truth = read_json(work / "corpora" / "truth.json")
    lines = read_jsonl(work / "results" / "utterances.jsonl")
    lines = [line for line in lines if "-01-L" in line["id"]]  # C2SI's first passages.
    rows = []
    for name, (low, high) in _BANDS.items():
        own = [line for line in lines if low <= truth[str(int(line["speaker"]))]["grade"] <= high]
        kept = [sum(word["kept"] for word in line["words"]) for line in own]
        shares = [n / (n + len(line["skipped"])) for n, line in zip(kept, own, strict=True)]
        accepted = sum(line["status"] == "accepted" for line in own)
        rows.append((name, len(own), accepted, f"{min(shares):.1%}"))
    print_table(("Synthetic speech", "readings", "accepted", "words scored, worst reading"), rows)


if __name__ == "__main__":
    main()
