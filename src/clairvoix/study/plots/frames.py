"""Figures of how the classifier labels frames."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from clairvoix.classifier.measures import class_labels, phone_labels
from clairvoix.data.audio import SAMPLE_RATE
from clairvoix.features.mel import FRAME_RATE
from clairvoix.features.stream import UNLABELLED
from clairvoix.lang.language import SILENCE, Language
from clairvoix.reading.reading import Reading
from clairvoix.study.plots.canvas import COLOURS, GREY, colour_bar, heat_map, panels

_SHOWN_FRAMES = 350


def phone_groups(language: Language) -> dict[str, list[str]]:
    """The consonants that lack the language's first consonant feature, and the other phones.

    Where that feature is sonorance, this sets the obstruents apart, and nasal vowels meet nasals.
    """
    for name, contrast in language.consonant_features.items():
        lacking = [phone for phone in language.classes if phone in contrast.minus.split()]
        others = [phone for phone in language.classes if phone not in lacking]
        return {f"consonants [-{name}]": lacking, "vowels and other consonants": others}
    return {"all phones": language.classes}


def confusion_shares(counts: np.ndarray, phones: list[str], language: Language) -> np.ndarray:
    """Of each of these phones' frames: by these phones, then any other, then silence."""
    numbers = [language.classes.index(phone) for phone in phones]
    totals = counts[numbers].sum(axis=1)
    within, silent = counts[np.ix_(numbers, numbers)], counts[numbers, -1]
    cells = np.column_stack([within, totals - within.sum(axis=1) - silent, silent])
    return cells / np.where(totals > 0, totals, np.nan)[:, None]


def confusion_maps(
    title: str, confusions: Mapping[str, np.ndarray], language: Language
) -> Figure | None:
    heard, groups = {k: v for k, v in confusions.items() if v.any()}, phone_groups(language)
    if not heard:
        return None
    widths = [len(phones) + 2 for phones in groups.values()]
    figure, grid = panels(title, len(heard), len(groups), (5.5, 4.2), width_ratios=widths)
    for line, (who, counts) in zip(grid, heard.items(), strict=True):
        for axes, (group, phones) in zip(line, groups.items(), strict=True):
            shares = confusion_shares(counts, phones, language)
            image = heat_map(axes, shares, phones, "viridis", (0, 1))
            axes.set_xticks(
                range(len(phones) + 2), [*phones, "other", SILENCE], rotation=90, size=7
            )
            axes.set(title=f"{who}: {group}", xlabel="labelled as", ylabel="aligned phone")
        colour_bar(line[-1], image, "share of the phone's frames (grey: none)")
    return figure


def shown_frames(reading: Reading, language: Language) -> np.ndarray:
    """The frames of kept words in a reading's first seconds."""
    frames = np.flatnonzero(phone_labels(reading, language) != UNLABELLED)
    return frames[frames < frames[0] + _SHOWN_FRAMES]


def posteriors_over_waveform(
    title: str, samples: np.ndarray, reading: Reading, posteriors: np.ndarray, language: Language
) -> Figure:
    """`posteriors` has a row for each of `shown_frames`."""
    frames = shown_frames(reading, language)
    start, end = frames[0] / FRAME_RATE, (frames[-1] + 1) / FRAME_RATE
    figure, ((wave,), (points,)) = panels(title, 2, 1, (12, 2.2), sharex=True)
    shown = np.arange(int(start * SAMPLE_RATE), min(len(samples), int(end * SAMPLE_RATE)))
    wave.plot(shown / SAMPLE_RATE, samples[shown], color=COLOURS[0], lw=0.4)
    wave.set(ylabel="waveform", yticks=[], xlim=(start, end))
    aligned = class_labels(phone_labels(reading, language), language)[frames]
    right = class_labels(posteriors.argmax(axis=1), language) == aligned
    times, top = (frames + 0.5) / FRAME_RATE, posteriors.max(axis=1)
    points.plot(times[right], top[right], ".", color="black", label="the aligned phone")
    points.plot(times[~right], top[~right], "x", color=COLOURS[1], ms=4, label="another")
    points.set(xlabel="seconds", ylabel="highest posterior", ylim=(0, 1.03))
    points.legend(loc="lower right", ncols=2)
    for word in (word for word in reading.kept if word.start < end):
        wave.text(word.start, 1, word.word, transform=wave.get_xaxis_transform(), va="bottom")
        phones = [phone for phone in word.phones if phone.start < end]
        points.vlines([t for p in phones for t in (p.start, p.end)], 0, 1.03, GREY, lw=0.6)
        for phone in phones:
            middle = (phone.start + min(end, phone.end)) / 2
            points.text(middle, 1.05, phone.phone, ha="center", fontsize=7)
    return figure
