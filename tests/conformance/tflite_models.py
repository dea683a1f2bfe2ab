"""Small models that LiteRT runs, packed by its own schema classes."""

import io
import zipfile

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

OPS = schema.BuiltinOperator
CODES = [OPS.ADD, OPS.MUL, OPS.IF]
WEIGHTS = np.array([1.5, -2, 0.25, 8], np.float32).tobytes()


def made(kind, **fields):
    item = kind()
    for field, value in fields.items():
        assert hasattr(item, field), field
        setattr(item, field, value)
    return item


def tensor(name, shape=(4,), **fields):
    return made(schema.TensorT, name=name, shape=list(shape), **fields)


def operator(code, inputs, outputs, **fields):
    index = CODES.index(code)
    return made(schema.OperatorT, opcodeIndex=index, inputs=inputs, outputs=outputs, **fields)


def branch(code, graph_name, names):
    tensors = [tensor(names[0]), tensor(names[1], buffer=1), tensor(names[2])]
    fields = {"inputs": [0], "outputs": [2], "operators": [operator(code, [0, 1], [2])]}
    return made(schema.SubGraphT, name=graph_name, tensors=tensors, **fields)


def signature(key, graph, inputs, outputs):
    def ends(indices):
        return [made(schema.TensorMapT, name=n, tensorIndex=i) for n, i in indices.items()]

    fields = {"inputs": ends(inputs), "outputs": ends(outputs)}
    return made(schema.SignatureDefT, signatureKey=key, subgraphIndex=graph, **fields)


def if_model():
    """Has an absent, an empty and a duplicate name, and an unnamed subgraph."""
    options = made(schema.IfOptionsT, thenSubgraphIndex=1, elseSubgraphIndex=2)
    kind = schema.BuiltinOptions.IfOptions
    choice = operator(OPS.IF, [0, 1], [2], builtinOptionsType=kind, builtinOptions=options)
    tensors = [
        tensor("serving_default_flag:0", [1], type=schema.TensorType.BOOL),
        tensor("serving_default_x:0"),
        tensor("StatefulPartitionedCall:0"),
    ]
    fields = {"inputs": [0, 1], "outputs": [2], "operators": [choice]}
    return made(
        schema.ModelT,
        version=3,
        operatorCodes=[
            made(schema.OperatorCodeT, builtinCode=code, deprecatedBuiltinCode=code)
            for code in CODES
        ],
        subgraphs=[
            made(schema.SubGraphT, name="main", tensors=tensors, **fields),
            branch(OPS.ADD, None, ["then/value", None, "then/value"]),
            branch(OPS.MUL, "else_branch", ["else/argument", "", "else/product"]),
            branch(OPS.MUL, "scale", ["scale_operand:0", "factor", "PartitionedCall:0"]),
        ],
        buffers=[schema.BufferT(), made(schema.BufferT, data=np.frombuffer(WEIGHTS, np.uint8))],
        signatureDefs=[
            signature("serving_default", 0, {"flag": 0, "x": 1}, {"y": 2}),
            signature("scale", 3, {"operand": 0}, {"scaled": 2}),
        ],
    )


def packed(model):
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def with_outside_weights(model):
    model.buffers[1] = made(schema.BufferT, offset=1, size=len(WEIGHTS))
    position = model.buffers[1].offset = len(packed(model)) // 16 * 16 + 16
    return packed(model).ljust(position, b"\0") + WEIGHTS + bytes(16)


def with_zip(data):
    file = io.BytesIO(data)
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("labels.txt", "cat\ndog\n")
        archive.writestr("vocabulary.txt", "a\nthe\n")
    return file.getvalue()


def models():
    return {
        "if.tflite": packed(if_model()),
        "if_with_zip.tflite": with_zip(packed(if_model())),
        "if_with_outside_weights_and_zip.tflite": with_zip(with_outside_weights(if_model())),
    }
