"""Praat's long TextGrid format.

A test checks that the text is what praatio writes, which takes several times as long over it.
"""

import functools
from collections.abc import Iterator, Mapping, Sequence

from clairvoix.data.alignments import Interval


def format_textgrid(tiers: Mapping[str, Sequence[Interval]], seconds: float) -> str:
    parts = [
        'File type = "ooTextFile"\nObject class = "TextGrid"\n\n'
        f"xmin = 0 \nxmax = {_time(seconds)} \ntiers? <exists> \nsize = {len(tiers)} \nitem []: \n"
    ]
    for place, (name, labelled) in enumerate(tiers.items(), 1):
        intervals = list(_with_blanks(labelled, seconds))
        parts.append(
            f"    item [{place}]:\n"
            '        class = "IntervalTier" \n'
            f"        name = {_quoted(name)} \n"
            "        xmin = 0 \n"
            f"        xmax = {_time(seconds)} \n"
            f"        intervals: size = {len(intervals)} \n"
        )
        parts += [
            f"        intervals [{number}]:\n"
            f"            xmin = {_time(start)} \n"
            f"            xmax = {_time(end)} \n"
            f"            text = {_quoted(label)} \n"
            for number, (start, end, label) in enumerate(intervals, 1)
        ]
    return "".join(parts)


def _with_blanks(intervals: Sequence[Interval], seconds: float) -> Iterator[Interval]:
    """Praat wants a tier to cover the whole recording."""
    time = 0.0
    for interval in sorted(intervals):
        if not time <= interval.start < interval.end <= seconds:
            raise ValueError(f"{interval} is empty, overlaps another or lies outside the recording")
        if interval.start > time:
            yield Interval(time, interval.start, "")
        yield interval
        time = interval.end
    if time < seconds:
        yield Interval(time, seconds, "")


@functools.lru_cache(maxsize=4096)  # Times are whole frames, so the same ones keep coming.
def _time(seconds: float) -> str:
    return str(seconds).removesuffix(".0")


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
