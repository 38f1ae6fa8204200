"""The claims of §5."""

from microchoice_theory.paper import s5_conditioning, s5_lift

ENTRIES = (*s5_conditioning.ENTRIES, *s5_lift.ENTRIES)
