import random

import namekeep
import numpy as np
import onnx
import onnx_ir as ir
import onnxscript.optimizer
import pytest
from namekeep.onnx_ir import NameFixPass
from onnx_ir.passes import common
from samples import chain, result_of


def node(name, inputs, *outputs, graphs=()):
    attributes = [ir.AttrGraphs("bodies", graphs)] if graphs else []
    return ir.Node(
        "", "Op", inputs, attributes, outputs=[ir.Value(name=each) for each in outputs], name=name
    )


def graph(inputs, outputs, nodes, initializers=()):
    return ir.Graph(inputs, outputs, nodes=nodes, initializers=initializers, opset_imports={"": 18})


def weight(name):
    return ir.Value(name=name, const_value=ir.tensor(np.ones(2, np.float32), name=name))


def fixed(root, fix=None):
    return (fix or NameFixPass())(ir.Model(root, ir_version=10)).modified


def all_names(root):
    nodes = list(ir.traversal.RecursiveGraphIterator(root))
    values = [*root.inputs, *(value for each in nodes for value in each.outputs)]
    return [each.name for each in nodes + values] + list(root.initializers)


def random_graph(rng, names, outer=(), depth=0, subgraphs_come_last=False):
    inputs = [ir.Value(name=rng.choice(names)) for _ in range(2)]
    weights = [weight(name) for name in rng.sample(names, 2)]
    values, nodes = [*outer, *inputs, *weights], []
    for left in reversed(range(rng.randint(1, 6))):
        nests = depth < 2 and (left == 0 if subgraphs_come_last else rng.random() < 0.3)
        inner = [
            random_graph(rng, names, values, depth + 1, subgraphs_come_last)
            for _ in range(2 * nests)
        ]
        outputs = rng.choices(names, k=rng.randint(1, 2))
        nodes.append(node(rng.choice(names), rng.sample(values, 2), *outputs, graphs=inner))
        values = values + list(nodes[-1].outputs)
    made = graph(inputs, [rng.choice(nodes).outputs[0]], nodes, weights)
    for each in [*nodes, *inputs, *(each.outputs[0] for each in nodes)]:
        if rng.random() < 0.15:
            each.name = None
    return made


class ByOperator:
    def generate_node_name(self, node):
        return node.op_type

    def generate_value_name(self, value):
        return f"{value.producer().name}_out" if value.producer() else "free"


@pytest.mark.parametrize("generator", [None, ByOperator()])
def test_gives_the_names_of_onnx_ir_where_those_are_right(generator):
    for seed in range(300):
        ours, theirs = (
            random_graph(random.Random(seed), "abcdefgh", subgraphs_come_last=True)
            for _ in range(2)
        )
        assert fixed(ours, NameFixPass(generator)) == fixed(theirs, common.NameFixPass(generator))
        assert all_names(ours) == all_names(theirs), seed


def holders_by_graph(root, outer=()):
    """Each graph's nodes, its values, and the values of those around it."""
    values = [
        *root.inputs,
        *root.initializers.values(),
        *(v for each in root for v in each.outputs),
    ]
    yield list(root), values, list(outer)
    for each in root:
        for inner in each.attributes.get_graphs("bodies", ()):
            yield from holders_by_graph(inner, [*outer, *values])


def test_leaves_unique_names_and_changes_only_those_in_conflict():
    names = ["a", "a_1", "a_2", "a_1_1", "v", "v_1", "node", "node_1", *"bcdefghijklmnop"]
    for seed in range(300):
        root = random_graph(random.Random(seed), names)
        groups = [
            group for nodes, own, outer in holders_by_graph(root) for group in (nodes, own + outer)
        ]
        before = {each: each.name for group in groups for each in group}
        contested = {
            each
            for group in groups
            for each in group
            if not each.name or [other.name for other in group].count(each.name) > 1
        }
        assert fixed(root) == bool(contested)
        for group in groups:
            assert len({each.name for each in group} - {None, ""}) == len(group), seed
        assert {each for each in before if each.name != before[each]} <= contested, seed
        assert not fixed(root)


def test_leaves_an_innocent_name_and_an_omitted_output():
    x = ir.Value(name="x")
    nodes = [node("n", [x], "t", ""), node("n", [x], "t"), node("n_1", [x], "t_1")]
    root = graph([x], [], nodes)
    assert fixed(root)
    assert all_names(root) == ["n", "n_2", "n_1", "x", "t", "", "t_2", "t_1"]


def test_rekeys_initializers():
    loser, innocent = weight("w"), weight("w_1")
    root = graph([ir.Value(name="w")], [], [node("n", [loser, innocent], "t")], [loser, innocent])
    assert fixed(root)
    assert dict(root.initializers) == {"w_1": innocent, "w_2": loser}
    assert loser.const_value.name == "w_2"


def test_repairs_functions_in_place_and_skips_references_to_graphs():
    x = ir.Value(name="x")
    call = node("n", [x], "x")
    call.attributes.add(ir.RefAttr("then_branch", "body", ir.AttributeType.GRAPH))
    function = ir.Function("local", "F", graph=graph([x], call.outputs, [call]), attributes=[])
    model = ir.Model(graph([ir.Value(name="x")], [], []), ir_version=10, functions=[function])
    result = ir.passes.Sequential(NameFixPass())(model)
    assert (result.model, result.modified) == (model, True)
    assert [model.graph.inputs[0].name, x.name, call.outputs[0].name] == ["x", "x", "x_1"]


def test_works_inside_onnxscripts_optimiser(monkeypatch):
    runs = []

    class Counted(NameFixPass):
        def ensures(self, model):
            runs.append(model)

    monkeypatch.setattr(common, "NameFixPass", Counted)
    optimised = onnxscript.optimizer.optimize(chain(3))
    assert runs
    onnx.checker.check_model(optimised, full_check=True)
    assert result_of(optimised) == [1.5, -2]


def test_passes_on_what_a_generator_raises():
    class Failing(ByOperator):
        def generate_node_name(self, node):
            raise KeyError(node.name)

    with pytest.raises(KeyError):
        fixed(graph([], [], [node("n", [], "a"), node("n", [], "b")]), NameFixPass(Failing()))


def test_refuses_a_graph_that_contains_itself():
    root = graph([], [], [])
    root.append(node("n", [], "a", graphs=[root]))
    with pytest.raises(namekeep.Error, match="nest"):
        fixed(root)
