"""Says whether restored names are right, by the data that both models computed."""

import math

import numpy as np

# Distances within which a tensor has a counterpart.
EXACT, ROUNDED = 1e-4, 0.5


def distance(data, reference):
    if data.shape != reference.shape or (data.dtype.kind == "f") != (reference.dtype.kind == "f"):
        return math.inf
    data, reference = (np.nan_to_num(x.astype(np.float64)) for x in (data, reference))
    return np.linalg.norm(data - reference) / max(np.linalg.norm(reference), 1e-30)


def by_kept_names(reference, twin, given_names, *, is_exact):
    """The tool has left names: those survive, and another name must fit the data as well."""
    named = dict(reference)
    for (kept, data), given in zip(twin, given_names, strict=True):
        own = distance(data, named[kept]) if kept in named else math.inf
        survives = own <= EXACT if is_exact else kept in named
        if given in named:
            bound = own * 1.001 + 1e-7 if survives and not is_exact else EXACT
            is_right = (survives and given == kept) or distance(data, named[given]) <= bound
            yield "right" if is_right else "wrong", f"{kept} as {given}"
        elif survives:
            yield "missed", kept


def by_data(reference, twin, given_names, *, bound):
    """No name is to be trusted: the one given must be about the nearest."""
    named = dict(reference)
    for (kept, data), given in zip(twin, given_names, strict=True):
        least = min(distance(data, other) for other in named.values())
        if given in named:
            is_right = distance(data, named[given]) <= max(min(1.5 * least, 1), EXACT)
            yield "right" if is_right else "wrong", f"{kept} as {given}"
        elif least <= bound:
            yield "missed", kept
