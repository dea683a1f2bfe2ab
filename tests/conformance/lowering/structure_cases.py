"""Control flow, variables and recurrent layers."""

import itertools

import numpy as np

from .graphs import FLAGS, RANDOM, Graph, Input, scalar, scaled, weights

BATCH, TIME, DEPTH, CELLS = 2, 5, 3, 6
RELU, TANH = 1, 4
VECTOR = (-1, 3)


def handle(graph, name="v"):
    return graph.add("VAR_HANDLE", [], "VarHandle", "resource", sharedName=name)


def read(graph, variable):
    index = graph.add("READ_VARIABLE", [variable])
    graph.graph.tensors[index].shape = [3]
    return index


def increase(graph, variable, amount):
    total = graph.add("ADD", [read(graph, variable), amount], "Add")
    graph.add("ASSIGN_VARIABLE", [variable, total], dtype=[])
    return total


def with_variable():
    main = Graph()
    start = Graph(parent=main)
    start.add("ASSIGN_VARIABLE", [handle(start), weights(3)], dtype=[])
    start.graph.outputs = []
    main.add("CALL_ONCE", [], "CallOnce", [], initSubgraphIndex=start.number)
    return main


def choice(graph, operands, then, otherwise):
    numbers = {"thenSubgraphIndex": then.number, "elseSubgraphIndex": otherwise.number}
    return graph.add("IF", operands, "If", **numbers)


def repeat(graph, count, carried, fill_body):
    """`carried` has an operand, and its Input, for each tensor after the counter."""
    test, body = Graph(parent=graph), Graph(parent=graph)
    signature = [Input((), "int32"), *(each for _, each in carried)]
    counter, *_ = [test.operand(each) for each in signature]
    test.add("LESS", [counter, scalar(count)], dtype="bool")
    counter, *rest = [body.operand(each) for each in signature]
    results = fill_body(body, *rest)
    body.graph.outputs = [body.add("ADD", [counter, scalar(1)], "Add", "int32"), *results]
    numbers = {"condSubgraphIndex": test.number, "bodySubgraphIndex": body.number}
    operands = [scalar(0), *(operand for operand, _ in carried)]
    return graph.add("WHILE", operands, "While", [each.dtype for each in signature], **numbers)[1:]


def branch(parent, op):
    graph = Graph(parent=parent)
    graph.add(op, [VECTOR, weights(3)], op.title())
    return graph


def control_flow():
    for flag in FLAGS:
        main = Graph()
        condition = main.operand(Input((1,), "bool", given=np.array([flag])))
        add, through = branch(main, "ADD"), Graph(parent=main)
        through.graph.outputs = [through.operand(VECTOR)]
        first = choice(main, [condition, VECTOR], add, branch(main, "MUL"))
        choice(main, [condition, first], through, add)
        yield "IF", main

    def growing(body, x, kept):
        return [body.add("CONCATENATION", [x, kept], "Concatenation"), kept]

    def nested(body, x, kept):
        inner = repeat(body, 2, [(x, Input(VECTOR))], lambda g, y: [g.add("TANH", [y])])
        return [inner[0], body.add("NEG", [kept])]

    for count, fill in itertools.product((0, 3), (growing, nested)):
        main = Graph()
        repeat(main, count, [(VECTOR, Input(VECTOR)), ((2, 3), Input((2, 3)))], fill)
        yield "WHILE", main
    main = Graph()
    x, callee = main.operand((2, 3)), branch(main, "MUL")
    for _ in range(2):
        options = {"name": "example.scale", "decompositionSubgraphIndex": callee.number}
        options["compositeAttributes"] = np.array([0, 1, 0, 0, 36, 1], np.uint8)  # An empty map.
        x = main.add("STABLEHLO_COMPOSITE", [x], "StableHLOComposite", **options)
    yield "STABLEHLO_COMPOSITE", main


def variables():
    main = with_variable()
    increase(main, handle(main), (3,))
    yield "ASSIGN_VARIABLE", main

    main = with_variable()
    then, otherwise = Graph(parent=main), Graph(parent=main)
    increase(then, handle(then), (3,))
    otherwise.add("NEG", [(3,)])
    choice(main, [Input((), "bool"), (3,)], then, otherwise)
    read(main, handle(main))
    yield "READ_VARIABLE", main

    for passes_handle in FLAGS:
        main = with_variable()
        variable = handle(main)
        carried = [((3,), Input((3,))), *[(variable, Input((), "resource"))] * passes_handle]

        def fill(body, x, *given):
            return [increase(body, given[0] if given else handle(body), x), *given]

        total = repeat(main, 2, carried, fill)[0]
        main.add("ADD", [total, read(main, variable)], "Add")
        yield "VAR_HANDLE", main


class Parameters:
    """Makes a recurrent layer's operands: "float", "hybrid" or "integer"."""

    def __init__(self, kind):
        self.graph, self.kind = Graph("int8" if kind == "integer" else "float32"), kind

    def quantised(self, scale, zero_point=0):
        return {"quantization": scaled(scale, zero_point)} if self.kind == "integer" else {}

    def input(self, *shape):
        index = self.graph.operand(shape)
        self.graph.graph.tensors[index].quantization = self.quantised(1 / 64, 3).get("quantization")
        return index

    def weights(self, *shape, dtype="int8", scale=1 / 200):
        if self.kind == "float" or (self.kind == "hybrid" and dtype == "int32"):
            return weights(*shape) / 2
        dtype = "int8" if self.kind == "hybrid" else dtype
        most = 127 if dtype == "int8" else 4000
        scale = 1 / 200 if dtype == "int8" else scale
        numbers = RANDOM.integers(-most, most, shape).astype(dtype)
        return self.graph.constant(numbers, quantization=scaled(scale))

    def bias(self, count):
        return self.weights(count, dtype="int32", scale=1 / 200 / 64)

    def state(self, width, dtype, scale, zero_point=0):
        dtype = dtype if self.kind == "integer" else "float32"
        return self.graph.variable(BATCH, width, dtype=dtype, **self.quantised(scale, zero_point))

    def lstm(self, coupled, peepholes, projected):
        """Its 17 weights and biases, and its two states."""
        width = 4 if projected else CELLS

        def each_gate(make, count=4):
            return [None if coupled else make(), *(make() for _ in range(count - 1))]

        def peephole():
            return self.weights(CELLS, dtype="int16", scale=1e-4) if peepholes else None

        operands = each_gate(lambda: self.weights(CELLS, DEPTH))
        operands += each_gate(lambda: self.weights(CELLS, width))
        operands += each_gate(peephole, 3) + each_gate(lambda: self.bias(CELLS))
        operands += [self.weights(width, CELLS), self.bias(width)] if projected else [None, None]
        return operands, [
            self.state(width, "int8", 1 / 128, -2),
            self.state(CELLS, "int16", 2**-12),
        ]

    def finish(self, op, operands, table, scale=1 / 128, **options):
        self.graph.add(op, operands, table, **options)
        output = self.graph.graph.tensors[self.graph.graph.outputs[0]]
        output.quantization = self.quantised(scale, -2).get("quantization")
        return op, self.graph


def sequence(is_time_major):
    return (TIME, BATCH, DEPTH) if is_time_major else (BATCH, TIME, DEPTH)


def lstms():
    for kind, form, coupled, peepholes, projected, normalised in itertools.product(
        ["float", "hybrid", "integer"], range(3), FLAGS, FLAGS, FLAGS, FLAGS
    ):
        if kind == "integer" and peepholes and projected:
            continue  # LiteRT's kernel takes the width of the output for that of the cell.
        make = Parameters(kind)
        x = make.input(*([(BATCH, DEPTH), sequence(False), sequence(True)][form]))
        operands, states = make.lstm(coupled, peepholes, projected)
        norms = [
            (
                make.weights(CELLS, dtype="int16", scale=2e-4)
                if kind == "integer"
                else weights(CELLS)
            )
            if normalised and (gate or not coupled)
            else None
            for gate in range(4)
        ]
        activation = RELU if kind == "float" and coupled else TANH
        options = {"fusedActivationFunction": activation, "cellClip": 0.0 if peepholes else 0.75}
        options |= {"projClip": 0.25 * coupled} | ({"timeMajor": form == 2} if form else {})
        op, table = (
            ("UNIDIRECTIONAL_SEQUENCE_LSTM", "UnidirectionalSequenceLSTM")
            if form
            else ("LSTM",) * 2
        )
        case = make.finish(op, [x, *operands, *states, *norms], table, **options)
        if kind == "integer":
            grids = [("int16", scaled(2**-12))] * 4 + [("int8", scaled(1 / 128, -2))]
            make.graph.graph.operators[0].intermediates = [
                make.graph.tensor(dtype, shape=[0], quantization=grid) for dtype, grid in grids
            ]
        yield case
    # To merge outputs that are not time-major, LiteRT writes past the state.
    forms = [(False, False), (True, False), (True, True)]
    for kind, (is_time_major, merges) in itertools.product(["float", "hybrid"], forms):
        make = Parameters(kind)
        x = make.input(*sequence(is_time_major))
        (forward, first), (backward, second) = (make.lstm(merges, merges, merges) for _ in FLAGS)
        operands = [x, *forward, *backward, *first, *second, *[None] * 9]
        options = {
            "timeMajor": is_time_major,
            "mergeOutputs": merges,
            "fusedActivationFunction": TANH,
        }
        options["dtype"] = [None] * (2 - merges)
        yield make.finish(
            "BIDIRECTIONAL_SEQUENCE_LSTM", operands, "BidirectionalSequenceLSTM", **options
        )


def other_recurrences():
    def cell(make):
        matrices = [make.weights(CELLS, DEPTH), make.weights(CELLS, CELLS)]
        return [*matrices, make.bias(CELLS), make.state(CELLS, "float32", 1)]

    for kind, flag in itertools.product(["float", "hybrid"], FLAGS):
        options = {"fusedActivationFunction": TANH if flag else RELU}
        make = Parameters(kind)
        yield make.finish("RNN", [make.input(BATCH, DEPTH), *cell(make)], "RNN", **options)
        options["timeMajor"] = flag
        make = Parameters(kind)
        operands = [make.input(*sequence(flag)), *cell(make)]
        yield make.finish("UNIDIRECTIONAL_SEQUENCE_RNN", operands, "SequenceRNN", **options)
        if kind == "hybrid" and flag:
            continue  # Without an auxiliary input, LiteRT crashes on the next.
        make = Parameters(kind)
        operands = [make.input(*sequence(flag)), *cell(make), *cell(make), None, None, None]
        options |= {"mergeOutputs": flag, "dtype": [None] * (2 - flag)}
        yield make.finish(
            "BIDIRECTIONAL_SEQUENCE_RNN", operands, "BidirectionalSequenceRNN", **options
        )
    for kind, rank, has_bias in itertools.product(["float", "hybrid", "integer"], (1, 2), FLAGS):
        make = Parameters(kind)
        operands = [make.input(BATCH, DEPTH), make.weights(CELLS, DEPTH)]
        operands += [make.weights(CELLS, 4, dtype="int16", scale=1e-4)]
        operands += [
            make.bias(CELLS // rank) if has_bias else None,
            make.state(CELLS * 4, "int16", 1e-3),
        ]
        activation = RELU if has_bias or kind == "integer" else 0
        yield make.finish(
            "SVDF", operands, "SVDF", 0.02, rank=rank, fusedActivationFunction=activation
        )


FAMILIES = (control_flow, variables, lstms, other_recurrences)
