"""One scale of colour for every page and figure."""

# Equal steps along a straight line in CIELAB, from the worst end to the normal one. Lightness
# carries the value, so it reads the same with any colour blindness, and when printed in grey.
SHADES = (
    "#083077 #1f397d #2e4184 #3b4a8a #475391 #525c97 #5d659e #686fa5 #7279ab #7d83b2 #878db8 "
    "#9297bf #9ca1c6 #a7abcc #b1b6d3 #bcc0da #c7cbe1 #d1d6e8 #dce1ee #e7ecf5 #f1f7fc"
).split()
DARK_SHADES = 8  # The first ones, on which text is white.
WORD_SHADES = SHADES[10:]  # Those on which running text is easy to read.


def shade(goodness: float, shades: list[str] = SHADES) -> int:
    """The number of the shade for a value from 0, the worst, to 1."""
    return round(min(1.0, max(0.0, goodness)) * (len(shades) - 1))
