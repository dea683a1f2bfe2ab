"""Usage: axis_conformance.py NAMEKEEP CORPUS_DIR. Start it through ./run.

Makes the first axis of each model's inputs a batch. Unless that is refused, three samples must give
what three runs give, in the shapes that the result states.
"""

import sys

import numpy as np
import trials
import verdicts
from shapes import children, claims
from shapes.runs import good_runs, runs_of

SAMPLES = 3
# One of a quantised tensor's steps may fall either way.
SHARE, STEPS = 1e-3, 1


def other_sample(data, random):
    """The same elements in another order, so that indices stay valid."""
    if data.dtype.kind == "f":
        return (data * random.uniform(0.5, 1.5, data.shape)).astype(data.dtype)
    return random.permutation(data.ravel()).reshape(data.shape)


def agree(got, wanted):
    if got.shape != wanted.shape or got.dtype.kind not in "fiu":
        return np.array_equal(got, wanted)
    got, wanted, is_narrow = got.astype(float), wanted.astype(float), got.dtype.itemsize < 4
    peak = np.abs(wanted[np.isfinite(wanted)]).max(initial=0)
    bound = STEPS if is_narrow and np.all(wanted == wanted.round()) else SHARE * peak
    return np.allclose(got, wanted, rtol=0, atol=bound, equal_nan=True)


def is_like_single_runs(got, singles):
    if isinstance(got, list):
        return verdicts.digest(got) == verdicts.digest(singles[0]) or (
            len(got) == sum(map(len, singles))
            or all(is_like_single_runs(each, [s[i] for s in singles]) for i, each in enumerate(got))
        )
    if not isinstance(got, np.ndarray):
        return all(repr(got) == repr(each) for each in singles)
    if got.shape == singles[0].shape:
        return all(agree(got, each) for each in singles)
    return any(agree(got, np.concatenate(singles, axis)) for axis in range(singles[0].ndim))


def batch_axes(rows, feeds):
    """The first axis of each input that is as long as the first input's, and its like elsewhere."""
    shapes = {name: rows[name]["shape"] for name in feeds if name in rows and rows[name]["shape"]}
    if not shapes:
        return {}
    lead = next(iter(shapes))
    stated, size, axes = shapes[lead][0], len(feeds[lead]), {}
    for name, shape in shapes.items():
        alike = [axis for axis, own in enumerate(shape) if own in (stated, None)]
        alike = alike if not isinstance(stated, int) and alike else [0]
        if feeds[name].shape[alike[0]] == size > 0:
            axes[name] = alike[0]
    return axes


def faults_at_batch(namekeep, runs, rows, first, axes, edited):
    random = np.random.default_rng(0)
    feeds = [first | {n: other_sample(first[n], random) for n in axes} for _ in range(SAMPLES)]
    singles = [runs.run(each) for each in feeds]
    whole = first | {n: np.concatenate([f[n] for f in feeds], axis) for n, axis in axes.items()}
    got, error = verdicts.attempt(lambda: runs_of(edited, True).run(whole))
    if error is not None:
        yield f"it does not run: {error}"
        return
    for name in runs.outputs:
        if not is_like_single_runs(got[name], [each[name] for each in singles]):
            yield f"{name} is not what {SAMPLES} runs give"
    values = verdicts.attempt(lambda: runs_of(edited).run(whole))[0] or got
    # Random inputs need not be what the file's own symbols say, such as a mask's length.
    unfit = {name for name, _ in claims.contradictions(rows, singles[0])}
    stated = claims.listing(namekeep, edited)
    yield from (why for name, why in claims.contradictions(stated, values) if name not in unfit)


def judge(namekeep, source, folder):
    path, out = folder / f"fixed{source.suffix}", folder / f"out{source.suffix}"
    trials.call(namekeep, "fix", source, "-o", path)
    runs, _ = verdicts.attempt(runs_of, path, True)
    found = list(good_runs(runs, 8)) if runs and not runs.is_random else []
    if not found:
        return
    yield children.RAN
    first = min(found, key=lambda pair: sum(np.size(each) for each in pair[0].values()))[0]
    rows = claims.listing(namekeep, path)
    if not (axes := batch_axes(rows, first)):
        yield "have no input with an axis"
        return
    was = "fixed" if isinstance(rows[next(iter(axes))]["shape"][0], int) else "free"
    options = [word for name, axis in axes.items() for word in ("--axis", name, str(axis), "batch")]
    command = [namekeep, "interface", path, *options, "--propagate", "-o", out]
    edit = trials.call(*command)
    if edit.returncode == 0:
        yield from [
            f"FAIL {why}" for why in faults_at_batch(namekeep, runs, rows, first, axes, out)
        ][:5]
        yield f"with a {was} axis give at batch {SAMPLES} what {SAMPLES} runs give"
    elif "--unchecked" not in edit.stderr or trials.call(*command, "--unchecked").returncode:
        yield f"FAIL {edit.stderr}"
    else:
        yield f"with a {was} axis are refused"
        yield children.UNCHECKED
        if not any(faults_at_batch(namekeep, runs, rows, first, axes, out)):
            print(f"     {source.name} would have been right: {edit.stderr}", end="", flush=True)
            yield "are refused, though one trial of them is right"


def main(namekeep, corpus):
    children.run_all("Batches", trials.corpus_models(corpus, ".onnx", ".tflite"), judge, namekeep)


if __name__ == "__main__":
    main(*sys.argv[1:])
