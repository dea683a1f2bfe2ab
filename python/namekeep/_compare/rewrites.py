"""Tells a fault from a wrong guess, or a harmless rewrite such as a factor that has moved.

Any of them makes a pair differ. But only after a fault do the next layers differ if they are not
fed the first model's value.
"""

from __future__ import annotations

from .pairs import Pair
from .trial import Subjects, Trial


def _real_faults(doubted: set[Pair], fed: Trial, unfed: Trial) -> set[Pair]:
    found: set[Pair] = set()
    for pair, tally in unfed.tallies.items():
        before = fed.tallies[pair]
        is_helped = not before.is_wrong or 2 * before.ideal.share < tally.ideal.share
        reached = list(before.sources & doubted) if tally.is_wrong else []
        found.update(reached if is_helped else [])
        for each in reached:
            if not each.matched.is_guess or fed.tallies[each].weights.changes:
                found.add(each)
            reached += fed.tallies[each].sources & doubted - set(reached)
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

    def without(dropped: set[Pair]) -> Trial:
        strict = {pair for pair, tally in fed.tallies.items() if tally.sources & dropped}
        return Trial(subjects, [pair for pair in fed.tallies if pair not in dropped], strict)

    if not doubted:
        return fed
    unfed = without(doubted)
    faults = _real_faults(doubted, fed, unfed)
    return fed if faults == doubted else without(doubted - faults) if faults else unfed
