"""No bit of one stream of draws tells anything about any bit of another."""

import math
from itertools import combinations, islice

import numpy as np

from microchoice.core.draws import Draws
from proofs_checks.support.marks import SIMULATED, checks

SEEDS, WORDS, BITS = 250, 3, 63
FALSE_ALARM = 1e-6


def first_words(seed):
    """The start of each stream. Among 2⁶³ rows, an index is a word less its top bit."""
    streams = {"pilot": Draws(seed).pilot(2**BITS, 1).tolist()}
    for restart in range(2):
        draws = Draws(seed, restart)
        streams[f"probes {restart}"] = next(draws.probes(2**BITS))[:WORDS].tolist()
        streams[f"ranks {restart}"] = [int(u * 2**64) for u in islice(draws.uniforms(), WORDS)]
    return streams


@checks("independent_draws", SIMULATED)
def test_every_bit_of_a_stream_agrees_with_every_bit_of_another_about_half_the_time():
    """Hoeffding's margin, for all the pairs at once. Streams that shared a word would agree always."""
    sample = [first_words(seed) for seed in range(SEEDS)]
    signs = {
        name: np.array(
            [[(word >> k & 1) * 2.0 - 1 for word in one[name] for k in range(BITS)] for one in sample]
        )
        for name in sample[0]
    }
    pairs = list(combinations(signs, 2))
    margin = math.sqrt(2 * math.log(2 * len(pairs) * (WORDS * BITS) ** 2 / FALSE_ALARM) / SEEDS)
    assert margin < 0.5
    for a, b in pairs:
        assert np.abs(signs[a].T @ signs[b]).max() / SEEDS <= margin, (a, b)
