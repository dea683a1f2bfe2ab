"""Models that are as awkward as the limits allow, or more."""

from collections.abc import Callable, Iterable

import extreme_flatbuffers
from extreme_flatbuffers import MILLION


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number: int, payload: bytes) -> bytes:
    return varint(number << 3 | 2) + varint(len(payload)) + payload


def node(op: bytes, inputs: Iterable[bytes], output: bytes, more: bytes = b"") -> bytes:
    operands = b"".join(field(1, name) for name in inputs)
    return field(1, operands + field(2, output) + field(4, op) + more)


def graph(nodes: Iterable[bytes], output: bytes) -> bytes:
    return b"".join(nodes) + field(2, b"g") + field(12, field(1, output))


def region(label: bytes, fields: bytes) -> bytes:
    return field(5, field(1, label) + field(6, fields) + b"\xa0\x01\x05")


def onnx(nodes: Iterable[bytes], output: bytes = b"x") -> bytes:
    fields = graph(nodes, output) + field(11, field(1, b"x"))
    return b"\x08\x08" + field(7, fields) + field(8, b"\x10\x12")


def nested(depth: int, innermost: bytes) -> bytes:
    for _ in range(depth):
        innermost = node(b"If", [b"x"], b"y", region(b"then_branch", graph([innermost], b"y")))
    return onnx([innermost], b"y")


def siblings() -> bytes:
    branch = graph([node(b"Neg", [b"x"], b"t")], b"t")
    both = region(b"then_branch", branch) + region(b"else_branch", branch)
    return onnx(node(b"If", [b"x"], b"y%d" % i, both) for i in range(MILLION // 2))


def external_weights(step: int) -> bytes:
    """Each starts `step` bytes after the last, in the model's own file."""

    def weight(number: int) -> bytes:
        entries = {b"location": b"model", b"offset": b"%d" % (number * step), b"length": b"4000000"}
        place = b"".join(field(13, field(1, key) + field(2, text)) for key, text in entries.items())
        return field(5, b"\x08" + varint(MILLION) + b"\x10\x01\x70\x01" + place + field(8, b"w"))

    return onnx([*map(weight, range(MILLION // 10)), node(b"Add", [b"x", b"w"], b"y")], b"y")


def text(lines: Iterable[str]) -> bytes:
    return ("graph(%x):\n" + "\n".join(lines) + "\nreturn (%x)\n").encode()


def checkpoint(names: Iterable[bytes]) -> bytes:
    entry = b'"%s":{"dtype":"U8","shape":[1],"data_offsets":[%d,%d]}'
    entries = [entry % (name, i, i + 1) for i, name in enumerate(names)]
    header = b"{" + b",".join(entries) + b"}"
    return len(header).to_bytes(8, "little") + header + bytes(len(entries))


SHAPES: dict[str, Callable[[], bytes]] = {
    "equal-names": lambda: onnx([node(b"Neg", [b"x"], b"x", field(3, b"n"))] * MILLION),
    "suffixed-names": lambda: onnx(
        node(b"Neg", [b"x"], b"t_%d" % (i // 2) if i % 2 else b"t") for i in range(MILLION)
    ),
    "sibling-regions": siblings,
    "uses-of-one-value": lambda: onnx(node(b"Identity", [b"x"], b"%d" % i) for i in range(MILLION)),
    "operands-of-one-node": lambda: onnx([node(b"Sum", [b"x"] * MILLION, b"y")], b"y"),
    "uses-at-depth-256": lambda: nested(256, node(b"Neg", [b"x"], b"y") * (MILLION // 10)),
    "depth-past-the-limit": lambda: nested(3000, b""),
    "length-that-lies": lambda: b"\x08\x08\x3a" + varint(1 << 30) + b"\x0a\x00",
    "longest-names": lambda: onnx(
        node(b"Neg", [b"x"], (b"%d" % i).ljust(1 << 20, b"/")) for i in range(64)
    ),
    "shared-external-data": lambda: external_weights(0),
    "overlapping-external-data": lambda: external_weights(1),
    "net-of-one-blob": lambda: (
        field(2, field(1, b"x") + field(2, b"x") + field(4, b"Relu")) * MILLION + field(7, b"x")
    ),
    "net-as-text": lambda: b'op { input: "x" output: "x" type: "Relu" }\n' * MILLION,
    "text-of-one-name": lambda: text(["%x = a::b(%x)"] * MILLION),
    "text-of-sibling-blocks": lambda: text(["a::b()", *["block0(%x): -> (%x)"] * MILLION]),
    "text-past-the-limit": lambda: text(["a::b() block0():"] * MILLION),
    "checkpoint-of-one-name": lambda: checkpoint([b"w"] * MILLION),
    "header-past-the-limit": lambda: checkpoint([b"w" * 1000] * (MILLION // 10)),
    **extreme_flatbuffers.SHAPES,
}
