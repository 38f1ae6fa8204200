"""Which names may be one name written in two ways."""

import re
import unicodedata
from collections.abc import Callable, Iterable

_NUMERAL = re.compile(r"\+?(-?\d+)[.,]0+|\+(\d+)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,']\d{3})+")
_POWER = re.compile(r"(\d)(?:[.,](\d+))?e\+(\d\d?)")
_NUMBERED = re.compile(r"(\D*)(\d+)")


def respelled_ids(ids: Iterable[str]) -> list[str]:
    """Those that differ from another only as ``P7`` does from ``p 7``, or ``7`` from ``7.0``."""
    return _sharing(_plain, ids)


def similar_ids(ids: Iterable[str]) -> list[str]:
    """The `respelled_ids`, and those that differ only as ``007`` does from ``7``, or ``P-07`` from ``P7``."""
    return _sharing(_unpadded, ids)


def _sharing(key: Callable[[str], str], ids: Iterable[str]) -> list[str]:
    alike: dict[str, list[str]] = {}
    for text in ids:
        alike.setdefault(key(text), []).append(text)
    return [text for texts in alike.values() if len(texts) > 1 for text in texts]


def _plain(text: str) -> str:
    if text.isascii() and text.isalnum():
        return text.lower()
    if not (text.isascii() and text.isprintable()):
        seen = filter(str.isprintable, unicodedata.normalize("NFKC", text))
        text = "".join("-" if unicodedata.category(c) == "Pd" else c for c in seen)
    text = text.casefold().replace(" ", "").strip("'\"").rstrip(".")
    if _THOUSANDS.fullmatch(text):
        return re.sub(r"\D", "", text)
    if (power := _POWER.fullmatch(text)) and len(power[2] or "") <= int(power[3]):
        return power[1] + (power[2] or "").ljust(int(power[3]), "0")
    return whole[1] or whole[2] if (whole := _NUMERAL.fullmatch(text)) else text


def _unpadded(text: str) -> str:
    if not (parts := _NUMBERED.fullmatch(text := _plain(text))):
        return text
    return (parts[1].rstrip("-_#.:/") or parts[1]) + parts[2].lstrip("0")
