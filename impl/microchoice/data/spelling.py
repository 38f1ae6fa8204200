"""Which names may be one name written in two ways, and which stand for no name at all."""

import re
import unicodedata
from collections.abc import Collection, Iterable

_NUMERAL = re.compile(r"\+?(-?\d+)[.,]0+|\+(\d+)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,' ]\d{3})+")
_POWER = re.compile(r"(\d)(?:[.,](\d+))?e\+(\d\d?)")
_PRINTED_FLOAT = re.compile(r"[+-]?\d[.,]\d+e[+-]\d\d", re.IGNORECASE)
_FRACTION = re.compile(r"-?\d+\.\d+")
_GAP = re.compile(r"[-_#.:/ ]+")
_NEEDLESS_GAP = re.compile(r"(?<=\d)-(?=[^\W\d])|(?<=[^\W\d])-(?=\d)")
_PADDING = re.compile(r"(?<!\d)0+(?=\d)")
_LONG_ID = 8

_NOTHING = re.compile(
    r"|\?+|\.+|\\+n|n[/.]?a\.?|[+-]?nan|nat|null|undefined|-?1\.#(?:ind|qnan)|err:\d{3}|#{3,}"
    r"|[<(\[](?:na|n/a|null|nil|none|blank|empty|missing)[>)\]]",
    re.IGNORECASE,
)
_SPREADSHEET_ERROR = re.compile(r"#(?:[¡¿]?[\w/.]{2,20}[!?]|\w/\w|NV|GETTING_DATA)")
_DASHES = re.compile("[-\u2010-\u2015\u2212]+")
_MAYBE_NOTHING = {"none", "nil", "missing"}
_DEGREES = {
    "low",
    "medium",
    "high",
    "mild",
    "moderate",
    "severe",
    "minor",
    "major",
    "some",
    "partial",
    "full",
}
_ANSWER = re.compile(r"yes|no|y|n|true|false|t|f|[+-]?[\d.,]+")


def missing_ids(ids: Iterable[str]) -> list[str]:
    """Those that some program writes for a missing value."""
    return [
        text
        for text in ids
        if _is_nothing(word := text.strip()) or word.lower() in _MAYBE_NOTHING or _DASHES.fullmatch(word)
    ]


def missing_classes(classes: Collection[str]) -> list[str]:
    """The `missing_ids`, but for those that the other classes explain, as ``+`` does ``-``."""
    marks = missing_ids(classes)
    others = {text.strip().lower() for text in set(classes).difference(marks)}

    def is_explained(word: str) -> bool:
        if _DASHES.fullmatch(word):
            return any(other.startswith("+") and not other.strip("+") for other in others)
        if word in ("None", "nil"):  # As Python and Ruby print a missing value.
            return not others.isdisjoint(_DEGREES)
        if word.lower() in _MAYBE_NOTHING:
            return len(others) == 1 or not all(map(_ANSWER.fullmatch, others))
        return False

    return [text for text in marks if not is_explained(text.strip())]


def _is_nothing(word: str) -> bool:
    return bool(_NOTHING.fullmatch(word) or (_SPREADSHEET_ERROR.fullmatch(word) and word.isupper()))


def two_codes(numerals: Iterable[tuple[str, object]]) -> tuple[str, str] | None:
    """Two cells of one value that may be different codes, as 007 and 7 or 3.1 and 3.10 may, and 1.0 and +1 not."""
    first: dict[object, str] = {}
    for cell, value in numerals:
        if not _PRINTED_FLOAT.fullmatch(cell) and plain_digits(
            other := first.setdefault(value, cell)
        ) != plain_digits(cell):
            return other, cell
    return None


def plain_digits(cell: str) -> str:
    """A numeral without its sign, and without a fraction that is all zeros."""
    return re.sub(r"^[+-]|[.,]0*$", "", cell).replace(",", ".")


def similar_ids(ids: Collection[str]) -> list[list[str]]:
    """The sets of IDs that differ only in case, spacing, punctuation or the zeros before a number."""
    # Among codes of one width, such as hashes, a zero is a digit like any other.
    padded = len(set(map(len, ids))) > 1 or not all(map(str.isalnum, ids))
    plain = list(map(_plain, ids))
    written = set(plain)
    alike: dict[str, list[str]] = {}
    for text, word in zip(ids, plain, strict=True):
        # 1-23 is not 12-3, so gaps are closed only towards an ID that is written without them.
        closed = word.replace(" ", "")
        closed = closed.replace("-", "") if len(closed) >= _LONG_ID else closed
        alike.setdefault(_key(closed if closed in written else word, padded=padded), []).append(text)
    return [texts for texts in alike.values() if len(texts) > 1]


def _plain(text: str) -> str:
    if text.isascii() and text.isalnum():
        return text.lower()
    if not (text.isascii() and text.isprintable()):
        seen = filter(str.isprintable, unicodedata.normalize("NFKC", text))
        text = "".join("-" if unicodedata.category(c) == "Pd" else c for c in seen)
    text = text.casefold().strip("'\" ").rstrip(".")
    if _THOUSANDS.fullmatch(text):
        return re.sub(r"\D", "", text)
    if (power := _POWER.fullmatch(text)) and len(power[2] or "") <= int(power[3]):
        return power[1] + (power[2] or "").ljust(int(power[3]), "0")
    return whole[1] or whole[2] if (whole := _NUMERAL.fullmatch(text)) else text


def _key(word: str, *, padded: bool) -> str:
    if _FRACTION.fullmatch(word):
        return word
    word = _NEEDLESS_GAP.sub("", _GAP.sub("-", word.lstrip("#")))
    return _PADDING.sub("", word) if padded else word
