"""Tells a fault from a harmless rewrite, such as a factor that was moved to a later layer.

Either makes a pair differ. Feeding the reference's value on then helps the next layer in the first
case, and harms it in the second.
"""

from __future__ import annotations

import collections
from collections.abc import Callable

from .._results import ComparedTensor, Error
from .judge import Judge
from .pairs import Pair, Pairer

_ROUNDS = 3
_HELPED_DB, _HARMED_DB = 2, 6
_EXACT_DB = 80

Judged = Callable[[list[Pair]], tuple[Judge, list[ComparedTensor]]]


def _whole_db(row: ComparedTensor) -> float:
    if row.snr_db is None:
        return _EXACT_DB if row.max_error == 0 else -_EXACT_DB
    return min(row.snr_db, _EXACT_DB)


def _without_rewrites(
    pairs: list[Pair], judged: Judged, outputs: list[str]
) -> tuple[list[Pair], Judge, list[ComparedTensor]]:
    judge, rows = judged(pairs)
    by_name = {row.name: row for row in rows if row.name not in outputs and row.op != "input"}
    titles = {pair.first: pair.name for pair in pairs}
    firsts = {pair.name: pair.first for pair in pairs}
    harmed = [
        row
        for row in rows
        if not row.agrees and (row.own_snr_db or _EXACT_DB) < _whole_db(row) - _HARMED_DB
    ]
    rewritten: set[str] = set()
    for row in harmed:
        reached = [row.name]
        for name in reached:
            for source in judge.layer_of(firsts[name]).sources:
                earlier = by_name.get(titles.get(source, ""))
                is_worse = earlier and _whole_db(earlier) < _whole_db(row) - _HARMED_DB
                if earlier and is_worse and earlier.name not in rewritten:
                    rewritten.add(earlier.name)
                    reached.append(earlier.name)
    if rewritten:
        fewer = [pair for pair in pairs if pair.name not in rewritten]
        again, new_rows = judged(fewer)
        if {row.name for row in new_rows if row.agrees}.intersection(row.name for row in harmed):
            return fewer, again, new_rows
    return pairs, judge, rows


def _is_helped(before: ComparedTensor, after: ComparedTensor) -> bool:
    if not before.agrees:
        return True
    old, new = before.own_snr_db, after.own_snr_db
    is_better = old is not None and (new is None or new > old + _HELPED_DB)
    return before.quantized and after.agrees and is_better


def judge_with_guesses(pairer: Pairer, judged: Judged, outputs: list[str]) -> list[ComparedTensor]:
    """A guess is a pair that the structure suggests, but that neither it nor the data proves."""
    count = len(pairer.pairs)
    sure, judge, rows = _without_rewrites(list(pairer.pairs), judged, outputs)
    next_rows = collections.defaultdict(list)
    for row in rows:
        for name in judge.layer_of(row.name).names if row.quantized or not row.agrees else []:
            next_rows[name].append(row)
    for guess in pairer.guesses:
        if guess.name in next_rows and pairer.is_free(guess):
            pairer.add(guess)
    guesses = pairer.pairs[count:]
    for _ in range(_ROUNDS):
        try:
            closer = {row.name: row for row in judged(sure + guesses)[1]} if guesses else {}
        except Error:
            break
        kept = [
            guess
            for guess in guesses
            if closer[guess.name].agrees
            or any(_is_helped(row, closer[row.name]) for row in next_rows[guess.name])
        ]
        if len(kept) < len(guesses):
            guesses = kept
            continue
        hides_all = any(not row.agrees for row in rows) and all(r.agrees for r in closer.values())
        if closer and not hides_all and all(closer[r.name].agrees for r in rows if r.agrees):
            return list(closer.values())
        break
    return rows
