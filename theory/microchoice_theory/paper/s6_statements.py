"""Names of §6.3, for the modules that import them from here."""

from microchoice_theory.paper.s6_precedence import TYPICAL_FACTOR, drawn_rank, sizes_in_order, true_rank

__all__ = ["TYPICAL_FACTOR", "drawn_rank", "sizes_in_order", "true_rank"]
