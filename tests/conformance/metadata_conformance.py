"""Usage: metadata_conformance.py NAMEKEEP. Start it through ./run.

Edits random TFLite models that carry a memory plan and control edges, which count tensors and
operators by position. TFLite Micro and LiteRT's CompiledModel must still give the right values.
"""

import os
import pathlib
import random
import struct
import subprocess
import sys
import tempfile

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.compiled_model import CompiledModel
from numpy.testing import assert_array_equal
from tflite_micro.python.tflite_micro import runtime
from tflite_models import CODES, OPS, made, operator, packed, tensor

MODELS = 150
SLOT_BYTES = 16
FIRST_INPUT = np.float32([1, 2, 3, 5])


def random_sums(draw):
    """Tensor i + 1 is the sum of the two that sums[i] names. Not all lead to the output."""
    return [(draw.randint(0, i), draw.randint(max(i - 2, 0), i)) for i in range(draw.randint(3, 9))]


def tight_plan(sums):
    """Each tensor takes the lowest slot whose last holder is no longer read."""
    last_read = {operand: step for step, pair in enumerate(sums) for operand in pair}
    free_after, offsets = [], []
    for number in range(len(sums) + 1):
        born = number - 1
        slot = next((i for i, end in enumerate(free_after) if end < born), len(free_after))
        free_after[slot : slot + 1] = [last_read.get(number, born)]
        offsets.append(slot * SLOT_BYTES)
    return struct.pack(f"<{len(offsets) + 3}i", 1, 0, len(offsets), *offsets)


def control_edges(draw, count):
    edges = [sorted(draw.sample(range(count), 2)) for _ in range(3)]
    return bytes([1, 1, len(edges), *(2 * end for edge in edges for end in edge)])


def model_of(sums, metadata):
    add = {
        "builtinOptionsType": schema.BuiltinOptions.AddOptions,
        "builtinOptions": schema.AddOptionsT(),
    }
    graph = made(
        schema.SubGraphT,
        tensors=[tensor(f"t{i}") for i in range(len(sums) + 1)],
        inputs=[0],
        outputs=[len(sums)],
        operators=[operator(OPS.ADD, list(pair), [i + 1], **add) for i, pair in enumerate(sums)],
    )
    data = [made(schema.BufferT, data=np.frombuffer(each, np.uint8)) for each in metadata.values()]
    return made(
        schema.ModelT,
        version=3,
        operatorCodes=[made(schema.OperatorCodeT, builtinCode=CODES[0])],
        subgraphs=[graph],
        buffers=[schema.BufferT(), *data],
        metadata=[made(schema.MetadataT, name=key, buffer=i + 1) for i, key in enumerate(metadata)],
    )


def run_in_micro(data, inputs, output_count):
    interpreter = runtime.Interpreter.from_bytes(data, arena_size=1 << 16)
    for place, values in enumerate(inputs):
        interpreter.set_input(values, place)
    interpreter.invoke()
    return [interpreter.get_output(place) for place in range(output_count)]


def run_compiled(data, inputs, _output_count):
    model = CompiledModel.from_buffer(data)
    feeds, results = model.create_input_buffers(0), model.create_output_buffers(0)
    for buffer, values in zip(feeds, inputs, strict=True):
        buffer.write(values)
    model.run_by_index(0, feeds, results)
    return [buffer.read(len(FIRST_INPUT), np.float32) for buffer in results]


def judge(path, values, what):
    data = path.read_bytes()
    graph = schema.ModelT.InitFromPackedBuf(data).subgraphs[0]
    inputs, outputs = (
        [values[int(graph.tensors[number].name[1:])] for number in ends]
        for ends in (graph.inputs, graph.outputs)
    )
    for run in run_in_micro, run_compiled:
        assert_array_equal(run(data, inputs, len(outputs)), outputs, f"{run.__name__}, {what}")


def main(namekeep, folder):
    source, result = folder / "model.tflite", folder / "result.tflite"
    for seed in range(MODELS):
        draw = random.Random(seed)
        sums = random_sums(draw)
        values = [FIRST_INPUT]
        for left, right in sums:
            values.append(values[left] + values[right])
        metadata = {
            "OfflineMemoryAllocation": tight_plan(sums),
            "model_control_dependencies": control_edges(draw, len(sums)),
        }
        source.write_bytes(packed(model_of(sums, metadata)))
        judge(source, values, f"model {seed}")
        inner, other = (draw.randrange(1, len(sums)) for _ in range(2))
        for words in (
            f"interface --expose t{inner}",
            f"cut --output t{inner} --output t{len(sums) if other == inner else other}",
            f"cut --input t{max(sums[-1])}",
            "opt --passes dce",
        ):
            command = [namekeep, *words.split(), source, "-o", result]
            done = subprocess.run(command, check=False, capture_output=True, text=True)
            assert done.returncode == 0, f"model {seed}, {words}: {done.stderr}"
            judge(result, values, f"model {seed}, {words}")
    print(f"Memory plans and control edges: {MODELS} passed")


if __name__ == "__main__":
    # LiteRT logs ten lines for each model, and has no switch for that.
    sys.stderr = sys.stdout
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], pathlib.Path(scratch))
