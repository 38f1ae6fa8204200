"""The claims of §3, and of §4's PUBs for a fixed classifier."""

from microchoice_theory.paper import s3_probability, s4_pubs, s4_serfling

ENTRIES = (*s3_probability.ENTRIES, *s4_pubs.ENTRIES, *s4_serfling.ENTRIES)
