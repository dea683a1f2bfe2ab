"""Small models, and ways to look at them that do not go through namekeep."""

import subprocess
import sys
import textwrap

import flatbuffers
import numpy as np
import onnx
import onnx.parser
import onnxruntime
from ai_edge_litert import schema_py_generated as schema
from onnx import helper, numpy_helper

X = np.array([-1.5, 2], np.float32)


def vector(name):
    return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [2])


def model_of(nodes, weights=()):
    graph = helper.make_graph(nodes, "main", [vector("input.1")], [vector("y")], weights)
    return helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 18)])


def sound(weight=(3, 4)):
    """y = -(x * w)"""
    nodes = [
        helper.make_node("Mul", ["input.1", "onnx::Mul_7"], ["/fc/out"], "/fc/Mul"),
        helper.make_node("Neg", ["/fc/out"], ["y"], "neg"),
    ]
    return model_of(nodes, [numpy_helper.from_array(np.float32(weight), "onnx::Mul_7")])


def parsed(text, opset=18, **weights):
    """From ONNX's text syntax. A weight is an array, or a shape to fill with seeded numbers."""
    model = onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["" : {opset}]> {text}')
    random = np.random.default_rng(0)
    for name, given in weights.items():
        data = random.standard_normal(given).astype("f") if isinstance(given, tuple) else given
        model.graph.initializer.append(numpy_helper.from_array(data, name))
    for node in model.graph.node:
        node.name = f"/{node.output[0]}/{node.op_type}"
    return model


def chain(length):
    """Negates `length` times, in nodes that are all called "n"."""
    names = ["input.1", *(f"t{i}" for i in range(length - 1)), "y"]
    return model_of(
        [helper.make_node("Neg", [names[i]], [names[i + 1]], "n") for i in range(length)]
    )


def with_external_data(path):
    onnx.save(sound(), path, save_as_external_data=True, location="w.data", size_threshold=0)
    return path


def result_of(proto):
    session = onnxruntime.InferenceSession(proto.SerializeToString())
    return session.run(None, {session.get_inputs()[0].name: X})[0].tolist()


def node_names(model):
    return [node.name for node in model.to_onnx().graph.node]


def tflite():
    """y = x * x, with a signature."""

    def made(kind, **fields):
        item = kind()
        vars(item).update(fields)
        return item

    code = schema.BuiltinOperator.MUL
    graph = made(
        schema.SubGraphT,
        name="main",
        inputs=[0],
        outputs=[1],
        tensors=[made(schema.TensorT, name=name, shape=[2]) for name in ("x:0", "call:0")],
        operators=[made(schema.OperatorT, inputs=[0, 0], outputs=[1])],
    )
    signature = made(
        schema.SignatureDefT,
        signatureKey="serve",
        inputs=[made(schema.TensorMapT, name="image", tensorIndex=0)],
        outputs=[made(schema.TensorMapT, name="square", tensorIndex=1)],
    )
    model = made(
        schema.ModelT,
        version=3,
        subgraphs=[graph],
        buffers=[schema.BufferT()],
        signatureDefs=[signature],
        operatorCodes=[made(schema.OperatorCodeT, builtinCode=code, deprecatedBuiltinCode=code)],
    )
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def program(*arguments, **options):
    return subprocess.run(["namekeep", *arguments], capture_output=True, check=False, **options)


def in_fresh_python(code):
    """Returns what `code` prints. It must end well and quietly."""
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(code)],
        capture_output=True,
        text=True,
        check=False,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
