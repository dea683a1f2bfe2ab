"""Tells a fault from a wrong guess, or from a harmless rewrite such as a factor that has moved.

Any of them makes a pair differ. But only after a fault do the next layers differ when they are not
fed the first model's value.
"""

from __future__ import annotations

from ..pairing.pairs import Pair
from .trial import Subjects, Trial

# A layer's doubts may excuse more than this share, though feeding it would have helped.
_NOTICED = 0.01


def _real_faults(differing: set[Pair], fed: Trial, unfed: Trial) -> set[Pair]:
    """Those of them whose difference lasts."""
    found: set[Pair] = set()
    for pair, tally in unfed.tallies.items():
        before, error = fed.tallies[pair], tally.ideal.share
        is_helped = error > max(2 * before.ideal.share, _NOTICED)
        if pair in differing or not (tally.is_wrong or is_helped):
            continue
        reached = list(before.sources & differing)
        if not before.is_wrong or 2 * before.ideal.share < error:
            found.update(reached)
        for each in reached:
            if not each.matched.is_guess or fed.tallies[each].weights.is_replaced:
                found.add(each)
            reached += fed.tallies[each].sources & differing - set(reached)
    return found


def _made_up_for(fed: Trial) -> set[Pair]:
    """The pairs before a layer that feeding harms, as far as they are further apart than it."""
    found: set[Pair] = set()
    for tally in fed.tallies.values():
        if tally.is_wrong and tally.own.share > (limit := 2 * tally.whole.share):
            reached = list(tally.sources)
            for pair in reached:
                earlier = fed.tallies[pair]
                if pair not in found and not pair.is_output and earlier.whole.share > limit:
                    found.add(pair)
                    reached += earlier.sources
    return found


def settled(subjects: Subjects, fed: Trial) -> Trial:
    """Without the pairs whose difference does not last."""
    wrong = {pair: tally for pair, tally in fed.tallies.items() if tally.is_wrong}
    harming = {source for tally in wrong.values() for source in tally.sources}
    doubted = {
        pair
        for pair, tally in wrong.items()
        if not pair.is_output and (pair.matched.is_guess or pair in harming or tally.is_faint)
    }
    doubted |= _made_up_for(fed)

    def without_feeding(pairs: set[Pair]) -> Trial:
        strict = {pair for pair, tally in fed.tallies.items() if tally.sources & pairs}
        return Trial(subjects, fed.tallies, pairs, strict)

    if not doubted:
        return fed
    final = unfed = without_feeding(doubted)
    differing = {pair for pair in doubted if unfed.tallies[pair].is_wrong}
    harmless = differing - _real_faults(differing, fed, unfed)
    if harmless != differing:
        final = without_feeding(harmless) if harmless else fed
    for pair in harmless:
        del final.tallies[pair]
    return final
