"""Users' names in a picture, in scripts that matplotlib's own font lacks."""

from collections.abc import Iterator
from contextlib import contextmanager

from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, fontManager, get_font
from matplotlib.text import Text

from microchoice.render.text import clipped

_LONGEST_SPELLING = 44


@contextmanager
def legible(figure: Figure) -> Iterator[None]:
    """Meanwhile, draw each character in an installed font that has it, or else spell it out as \\u754c.

    Left alone, matplotlib draws one and the same box for them all, and two classes would look alike.
    """
    written = {text: text.get_text() for text in figure.findobj(Text) if not text.get_text().isascii()}
    fonts = [
        font for font in fontManager.ttflist if font.style == "normal" and "Last Resort" not in font.name
    ]
    for text, words in written.items():
        lacking = _lacking(set(words) - {"\n"}, findfont(text.get_fontproperties()))
        for font in fonts:
            if lacking and (rest := _lacking(lacking, font.fname)) != lacking:
                lacking = rest
                text.set_fontfamily([*text.get_fontfamily(), font.name])
        if lacking:
            spelled = words.translate({ord(c): c.encode("unicode_escape").decode() for c in lacking})
            most = max(len(words), _LONGEST_SPELLING)
            text.set_text("\n".join(clipped(line, most) for line in spelled.split("\n")))
    try:
        yield
    finally:
        for text, words in written.items():
            text.set_text(words)


def _lacking(characters: set[str], font_file: str) -> set[str]:
    font = get_font(font_file)
    return {c for c in characters if not font.get_char_index(ord(c))}
