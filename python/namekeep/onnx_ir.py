"""A replacement for onnx-ir's `NameFixPass`.

It works on onnx-ir's objects by identity: serialising them would lose the edges exactly where names
collide.
"""

import sys

import onnx_ir as ir
from onnx_ir.passes.common.naming import NameGenerator, SimpleNameGenerator

from . import _native

__all__ = ["NameFixPass", "NameGenerator", "SimpleNameGenerator"]


class NameFixPass(ir.passes.InPlacePass):
    """Gives every value and node a unique name, in subgraphs and functions too.

    A contested name stays with a graph's input, else its output, else an initializer, else the
    first definition, and outer beats inner. A name with no conflict never changes, and an omitted
    output stays omitted.

    Args:
        name_generator: Gives the stem of each new name, as for onnx-ir's pass.
    """

    def __init__(self, name_generator: NameGenerator | None = None) -> None:
        super().__init__()
        self._name_generator = name_generator or SimpleNameGenerator()

    def call(self, model: ir.Model) -> ir.passes.PassResult:
        is_simple = type(self._name_generator) is SimpleNameGenerator
        generator = None if is_simple else self._name_generator
        roots = [model.graph, *model.functions.values()]
        changes = [_native.fix_onnx_ir_names(root, _Shapes, generator) for root in roots]
        return ir.passes.PassResult(model, modified=any(changes))


class _Shapes:
    """What the native pass asks about onnx-ir's objects, beside their names, inputs and outputs."""

    GRAPH = ir.AttributeType.GRAPH
    GRAPHS = ir.AttributeType.GRAPHS
    # The slots behind the properties, which would take half of the time.
    NAME, INPUTS, OUTPUTS, ATTRIBUTES = (
        sys.intern(f"_{name}") if f"_{name}" in ir.Node.__slots__ else name
        for name in ("name", "inputs", "outputs", "attributes")
    )
    nodes = list

    @staticmethod
    def ends(graph: ir.Graph | ir.Function) -> list[ir.Value]:
        initializers = graph.initializers.values() if isinstance(graph, ir.Graph) else ()
        return [*graph.inputs, *graph.outputs, *initializers]

    @staticmethod
    def subgraphs(attribute: ir.Attr) -> list[ir.Graph]:
        if attribute.is_ref():
            return []
        return [attribute.value] if attribute.type is _Shapes.GRAPH else list(attribute.value)

    @staticmethod
    def is_omitted(value: ir.Value) -> bool:
        """For a value whose name is the empty string."""
        producer = value.producer()
        has_siblings = producer is not None and len(producer.outputs) > 1
        return has_siblings and not value.uses() and not value.is_graph_output()
