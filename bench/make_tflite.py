"""Usage: make_tflite.py SHAPE COUNT OUT. Writes a chain of additions that LiteRT runs.

tensors: COUNT tensors, half of them small weights.
weights: COUNT weights of 4 MiB, inside the FlatBuffer.
outside: the same, behind the FlatBuffer, which takes the file past 2 GiB from 512 on.
"""

import sys
from pathlib import Path

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

LARGE_WEIGHT = 1 << 20
SMALL_WEIGHT = 4
FLOAT_BYTES = 4
ALIGNMENT = 16


def weight(number: int, size: int) -> bytes:
    return bytes(np.full(size, number % 7, np.float32).tobytes())


def chain(layers: int, size: int) -> schema.ModelT:
    """Leaves the buffers empty."""
    tensors = [schema.TensorT(name="serving_default_input:0", shape=[size])]
    operators = []
    for layer in range(layers):
        stem = f"model/block_{layer}/add"
        tensors.append(schema.TensorT(name=f"{stem}/y", shape=[size], buffer=layer + 1))
        tensors.append(schema.TensorT(name=f"{stem};{stem}/AddV2", shape=[size]))
        operators.append(
            schema.OperatorT(inputs=[2 * layer, 2 * layer + 1], outputs=[2 * layer + 2])
        )
    graph = schema.SubGraphT(
        name="main", tensors=tensors, inputs=[0], outputs=[2 * layers], operators=operators
    )
    buffers = [schema.BufferT() for _ in range(layers + 1)]
    codes = [schema.OperatorCodeT(builtinCode=schema.BuiltinOperator.ADD)]
    return schema.ModelT(version=3, operatorCodes=codes, subgraphs=[graph], buffers=buffers)


def packed(model: schema.ModelT, room: int = 1024) -> bytes:
    builder = flatbuffers.Builder(room)
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def write_inside(layers: int, size: int, path: Path) -> None:
    model = chain(layers, size)
    for layer, buffer in enumerate(model.buffers[1:]):
        buffer.data = np.frombuffer(weight(layer, size), np.uint8)
    path.write_bytes(packed(model, layers * (size * FLOAT_BYTES + 1024)))


def write_outside(layers: int, size: int, path: Path) -> None:
    model = chain(layers, size)
    for buffer in model.buffers[1:]:
        buffer.offset, buffer.size = 1, size * FLOAT_BYTES
    start = (len(packed(model)) // ALIGNMENT + 1) * ALIGNMENT
    for layer, buffer in enumerate(model.buffers[1:]):
        buffer.offset = start + layer * buffer.size
    with path.open("wb") as file:
        file.write(packed(model).ljust(start, b"\0"))
        for layer in range(layers):
            file.write(weight(layer, size))
        file.write(bytes(ALIGNMENT))


def main(shape: str, count: int, path: Path) -> None:
    if shape == "tensors":
        write_inside(count // 2, SMALL_WEIGHT, path)
    else:
        {"weights": write_inside, "outside": write_outside}[shape](count, LARGE_WEIGHT, path)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
