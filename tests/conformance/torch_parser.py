"""Usage: torch_parser.py NAMEKEEP

Passes graphs between PyTorch's printer and parser through namekeep. Run by hand; it needs torch.
"""

import re
import subprocess
import sys

import torch


def arithmetic(x, y):
    return torch.relu(x * 2.5 + y).sum(dim=[0, 1]), torch.div(x, -3, rounding_mode="floor")


def control(x, count: int):
    for i in range(count):
        x = x + i if x.sum() > 0 else x * 1e-9
    return x


def containers(xs: list[torch.Tensor], table: dict[str, int], maybe: torch.Tensor | None):
    empty: list[int] = []
    if maybe is not None:
        xs.append(maybe)
    return xs, table['a "quoted" key\n'], empty


def traced(x):
    return torch.nn.functional.max_pool2d(x.tanh(), 2).flatten(1)


def structure(graph):
    # The parser forgets names and source places.
    numbers = {}
    text = re.sub(r" #.*", "", str(graph))
    return re.sub(r"%[\w.]+", lambda name: numbers.setdefault(name[0], str(len(numbers))), text)


def main(namekeep):
    graphs = [torch.jit.script(each).graph for each in (arithmetic, control, containers)]
    graphs.append(torch.jit.trace(traced, torch.ones(1, 2, 4, 4)).graph)
    for graph in graphs:
        for passes in ([], ["--passes=name-fix"], ["--passes=anonymize"]):
            command = [namekeep, "opt", "-", *passes]
            ours = subprocess.run(
                command, input=str(graph), capture_output=True, text=True, check=True
            ).stdout
            assert structure(torch._C.parse_ir(ours)) == structure(graph), ours
    print(f"torch {torch.__version__} parses {len(graphs)} graphs back to what it printed")


if __name__ == "__main__":
    main(*sys.argv[1:])
