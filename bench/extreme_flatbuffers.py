"""Small TFLite files whose shared tables, lists and strings stand for much more."""

import struct
from collections.abc import Callable, Sequence

MILLION = 1_000_000
LONGEST_NAME = b"n" * (1 << 20)


class Builder:
    """Writes back to front. A reference is its object's distance from the end."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []
        self.size = 0

    def add(self, piece: bytes) -> int:
        self.pieces.append(piece + bytes(-len(piece) % 4))
        self.size += len(self.pieces[-1])
        return self.size

    def string(self, text: bytes) -> int:
        return self.add(struct.pack("<I", len(text)) + text + b"\0")

    def numbers(self, numbers: Sequence[int]) -> int:
        return self.add(struct.pack(f"<I{len(numbers)}i", len(numbers), *numbers))

    def tables(self, references: Sequence[int]) -> int:
        first = self.size + 4 * len(references)
        return self.numbers([first - 4 * i - to for i, to in enumerate(references)])

    def table(self, references: dict[int, int], scalars: dict[int, int] | None = None) -> int:
        """Both go by slot."""
        words = dict(scalars or {})
        slots = [*words, *references]
        for slot, to in references.items():
            words[slot] = self.size + 4 * (len(slots) - slots.index(slot)) - to
        places = [4 + 4 * slots.index(slot) if slot in slots else 0 for slot in range(6)]
        table = self.add(struct.pack(f"<{1 + len(slots)}i", 16, *words.values()))
        self.add(struct.pack("<8H", 16, 4 + 4 * len(slots), *places))
        return table

    def tensor(self, name: bytes, shape: Sequence[int] = (1,), buffer: int = 0) -> int:
        return self.table({0: self.numbers(shape), 3: self.string(name)}, {2: buffer})

    def addition(self, operands: Sequence[int], result: int) -> int:
        return self.table({1: self.numbers(operands), 2: self.numbers([result])})

    def subgraph(self, tensors: Sequence[int], operators: Sequence[int] = ()) -> int:
        inputs, outputs = self.numbers([0]), self.numbers([len(tensors) - 1])
        return self.table(
            {0: self.tables(tensors), 1: inputs, 2: outputs, 3: self.tables(operators)}
        )

    def model(self, subgraphs: Sequence[int], weights: bytes = b"") -> bytes:
        buffers = self.tables([self.table({}), self.table({0: self.string(weights)})])
        codes = self.tables([self.table({})])
        root = self.table({1: codes, 2: self.tables(subgraphs), 4: buffers}, {0: 3})
        return struct.pack("<I", self.size + 8 - root) + b"TFL3" + b"".join(self.pieces[::-1])


def shared_subgraph(times: int) -> bytes:
    b = Builder()
    return b.model([b.subgraph([b.tensor(b"t")] * 1000)] * times)


def shared_name(name: bytes, times: int) -> bytes:
    b = Builder()
    return b.model([b.subgraph([b.tensor(name)] * times)])


def shared_operands(name: bytes) -> bytes:
    b = Builder()
    tensors = [b.tensor(name), *(b.tensor(b"%d" % i) for i in range(1000))]
    operands = b.numbers([0] * 1000)
    operators = [b.table({1: operands, 2: b.numbers([1 + i])}) for i in range(1000)]
    return b.model([b.subgraph(tensors, operators)])


def shared_weights() -> bytes:
    b = Builder()
    count = MILLION // 10
    weights = [b.tensor(b"w%d" % i, [1 << 22], buffer=1) for i in range(count)]
    results = [b.tensor(b"y%d" % i) for i in range(count)]
    operators = [b.addition([0, 1 + i], 1 + count + i) for i in range(count)]
    return b.model([b.subgraph([b.tensor(b"x"), *weights, *results], operators)], bytes(1 << 24))


SHAPES: dict[str, Callable[[], bytes]] = {
    "shared-subgraph": lambda: shared_subgraph(1000),
    "shared-subgraph-past-the-limit": lambda: shared_subgraph(MILLION),
    "shared-long-name": lambda: shared_name(LONGEST_NAME, 19),
    "shared-name": lambda: shared_name(b"n" * 16, MILLION),
    "shared-long-name-past-the-limit": lambda: shared_name(LONGEST_NAME, MILLION),
    "shared-operands": lambda: shared_operands(b"x"),
    "uses-of-a-long-name": lambda: shared_operands(b"n" * 500),
    "uses-of-the-longest-name": lambda: shared_operands(LONGEST_NAME),
    "shared-weights": shared_weights,
}
