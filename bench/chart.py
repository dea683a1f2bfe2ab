"""Usage: chart.py OUT.svg ROWS. ROWS is JSON: [model, our seconds, onnx-ir's] for each."""

import json
import sys

import matplotlib
from matplotlib.figure import Figure


def draw(rows: list[tuple[str, float, float]], path: str) -> None:
    # Text stays text, and the same times give the same file.
    matplotlib.rcParams.update(
        {"svg.fonttype": "none", "svg.hashsalt": "namekeep", "text.parse_math": False}
    )
    models, ours, peer = zip(*rows, strict=True)
    places = range(len(rows))
    figure = Figure(figsize=(8, 1.2 + 0.4 * len(rows)), layout="constrained")
    axes = figure.subplots()
    axes.hlines(places, ours, peer, color="#bbbbbb", zorder=1)
    axes.scatter(ours, places, color="#0072b2", label="namekeep fix")
    axes.scatter(peer, places, color="#d55e00", marker="s", label="onnx-ir")
    for place, (_, own, other) in enumerate(rows):
        axes.text((own * other) ** 0.5, place - 0.1, f"{other / own:.0f} times", ha="center")
    axes.set(xscale="log", xlabel="Seconds to load, repair and save", ylim=(len(rows) - 0.5, -0.7))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)
    axes.set_yticks(places, models)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(
        path, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
    )


if __name__ == "__main__":
    draw(json.loads(sys.argv[2]), sys.argv[1])
