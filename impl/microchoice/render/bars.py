"""What a chart of bounds shows, whether matplotlib draws it or a page."""

from dataclasses import dataclass

from microchoice.render.text import percent, percent_up


@dataclass(frozen=True)
class Bar:
    """A counted rate, unless there were no rows; and its bound, if it has one."""

    name: str
    rate: float | None
    bound: float | None
    is_baseline: bool = False
    remark: str | None = None
    """It stands in place of the words on the counted rate."""

    @property
    def words(self) -> str:
        counted = self.remark or ("no rows counted" if self.rate is None else f"counted {percent(self.rate)}")
        if self.is_baseline:
            return counted
        if self.bound is None:
            return f"{counted}; no bound"
        return f"at most {percent_up(self.bound)}{' (vacuous)' if self.bound >= 1 else ''}; {counted}"


@dataclass(frozen=True)
class Chart:
    """Bars under headings, all on one scale."""

    parts: dict[str, list[Bar]]
    bound_key: str
    count_key: str

    @property
    def reach(self) -> float:
        """The rate at the end of the scale."""
        rates = [
            rate for bars in self.parts.values() for bar in bars for rate in (bar.rate, bar.bound) if rate
        ]
        return min(1.0, 1.05 * max(rates, default=1.0))
