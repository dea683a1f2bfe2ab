"""Takes the names out of an ONNX model, so that two can be compared without them.

Shares no code with namekeep: it binds names by plain search, on the classes of
the onnx package.
"""

import copy
import math

import onnx

NAMED = (onnx.NodeProto, onnx.GraphProto, onnx.ValueInfoProto, onnx.TensorProto)
DIMENSIONS = (onnx.TensorShapeProto.Dimension, onnx.SimpleShardedDimProto)


def subgraphs(node):
    for attribute in node.attribute:
        if attribute.HasField("g"):
            yield attribute.g
        yield from attribute.graphs


def is_function(graph):
    return isinstance(graph, onnx.FunctionProto)


def is_custom(node):
    return node.domain not in ("", "ai.onnx")


class Slot:
    """One string field of a message, or one item of a repeated field."""

    def __init__(self, holder, key):
        self.holder, self.key = holder, key
        self.name = holder[key] if isinstance(key, int) else getattr(holder, key)

    def set(self, name):
        if isinstance(self.key, str):
            is_bytes = isinstance(self.holder, onnx.AttributeProto)
            setattr(self.holder, self.key, name.encode() if is_bytes else name)
        else:
            self.holder[self.key] = name


def items(field):
    return [Slot(field, i) for i in range(len(field))]


def boundary(graph, field):
    entries = getattr(graph, field)
    return items(entries) if is_function(graph) else [Slot(entry, "name") for entry in entries]


def initializers(graph):
    if is_function(graph):
        return []
    tensors = [*graph.initializer, *(sparse.values for sparse in graph.sparse_initializer)]
    return [Slot(tensor, "name") for tensor in tensors]


def annotations(graph):
    slots = [Slot(info, "name") for info in graph.value_info]
    for note in [] if is_function(graph) else graph.quantization_annotation:
        slots.append(Slot(note, "tensor_name"))
        entries = note.quant_parameter_tensor_names
        slots += [Slot(entry, "value") for entry in entries if entry.key.endswith("_TENSOR")]
    return slots


class Scope:
    """A graph's definitions: by name, a list of (time, identity)."""

    def __init__(self, graph, path, outer=None, time_in_outer=math.inf, *, pinned=False):
        self.graph, self.path, self.outer, self.time_in_outer = graph, path, outer, time_in_outer
        self.pinned = pinned
        self.definitions = {}
        self.defining_slots = []
        self.names = {}  # From identity to name.
        for i, slot in enumerate(boundary(graph, "input")):
            self.define(slot, -1, f"{path}/input{i}")
        inputs = {name: found[-1][1] for name, found in self.definitions.items()}
        for i, slot in enumerate(initializers(graph)):
            if slot.name and slot.name in inputs:
                self.defining_slots.append((slot, inputs[slot.name]))
            else:
                self.define(slot, -1, f"{path}/initializer{i}")
        for time, node in enumerate(graph.node):
            for i, slot in enumerate(items(node.output)):
                if slot.name:
                    self.define(slot, time, f"{path}/node{time}.{i}")

    def define(self, slot, time, identity):
        self.definitions.setdefault(slot.name, []).append((time, identity))
        self.defining_slots.append((slot, identity))
        self.names[identity] = slot.name

    def bind(self, name, time=math.inf):
        if not name:
            return ""
        later = None
        scope = self
        while scope is not None:
            found = scope.definitions.get(name, [])
            earlier = [identity for at, identity in found if at < time]
            if earlier:
                return earlier[-1]
            later = later or (found[0][1] if found else None)
            scope, time = scope.outer, scope.time_in_outer
        return later or f"undefined {name!r}"

    def pinned_identities(self):
        slots = boundary(self.graph, "output") if self.pinned else []
        inputs = [i for i in self.names if self.pinned and i.startswith(f"{self.path}/input")]
        return {*inputs, *(self.bind(slot.name) for slot in slots)}


class Canonical:
    """`model` is a copy in which every value is named for its place."""

    def __init__(self, model):
        self.model = copy.deepcopy(model)
        self.scopes = []
        self.node_names = {}  # From a scope's path to the names of its nodes.
        self.edits = []
        main = self.visit(Scope(self.model.graph, "main"))
        for i, training in enumerate(self.model.training_info):
            self.visit_training(training, f"training{i}", main)
        for i, function in enumerate(self.model.functions):
            scope = self.visit(Scope(function, f"function{i}"))
            for j, attribute in enumerate(function.attribute_proto):
                if attribute.HasField("g"):
                    self.visit(Scope(attribute.g, f"function{i}/default{j}", scope))
        self.pinned = set().union(*(scope.pinned_identities() for scope in self.scopes))
        for slot, identity in self.edits:
            if identity:
                slot.set(identity)

    def visit(self, scope):
        graph = scope.graph
        self.scopes.append(scope)
        self.edits += scope.defining_slots
        self.node_names[scope.path] = [node.name for node in graph.node]
        for slot in boundary(graph, "output") + annotations(graph):
            self.edits.append((slot, scope.bind(slot.name)))
        for time, node in enumerate(graph.node):
            self.visit_node(scope, time, node)
        if not is_function(graph):
            graph.ClearField("name")
        return scope

    def visit_node(self, scope, time, node):
        node.ClearField("name")
        own = {name: f"{scope.path}/node{time}.{i}" for i, name in enumerate(node.output)}
        for slot in items(node.input):
            own[slot.name] = scope.bind(slot.name, time)
            self.edits.append((slot, own[slot.name]))
        for configuration in node.device_configurations:
            for spec in configuration.sharding_spec:
                self.edits.append((Slot(spec, "tensor_name"), own.get(spec.tensor_name, "")))
        if (node.domain, node.op_type) == ("ai.onnx.preview.training", "Gradient"):
            for attribute in node.attribute:
                attribute.strings[:] = [
                    scope.bind(s.decode(), time).encode() for s in attribute.strings
                ]
                if attribute.s:
                    attribute.s = scope.bind(attribute.s.decode(), time).encode()
        for i, graph in enumerate(subgraphs(node)):
            self.visit(
                Scope(
                    graph, f"{scope.path}/node{time}/graph{i}", scope, time, pinned=is_custom(node)
                )
            )

    def visit_training(self, training, path, main):
        start = self.visit(Scope(training.initialization, f"{path}/initialization"))
        step = self.visit(Scope(training.algorithm, f"{path}/algorithm", main))
        for bindings, source in (
            (training.initialization_binding, start),
            (training.update_binding, step),
        ):
            for binding in bindings:
                self.edits.append((Slot(binding, "key"), step.bind(binding.key, 0)))
                self.edits.append((Slot(binding, "value"), source.bind(binding.value)))


def drop_added_identities(before, after):
    """Undoes, in canonical `after`, each Identity that returns an outer value."""
    for node in list(after.node[len(before.node) :]):
        local = {name for each in after.node for name in each.output}
        local |= {slot.name for slot in boundary(after, "input") + initializers(after)}
        outputs = [slot for slot in boundary(after, "output") if [slot.name] == list(node.output)]
        if node.op_type == "Identity" and len(outputs) == 1 and node.input[0] not in local:
            outputs[0].set(node.input[0])
            after.node.remove(node)
    for old, new in zip(before.node, after.node, strict=False):
        for old_graph, new_graph in zip(subgraphs(old), subgraphs(new), strict=False):
            drop_added_identities(old_graph, new_graph)


def differs_in_names_only(before, after):
    """Takes two Canonicals."""
    stripped = copy.deepcopy(after.model)
    old_roots = [before.model.graph, *before.model.functions]
    for old, new in zip(old_roots, [stripped.graph, *stripped.functions], strict=False):
        drop_added_identities(old, new)
    return stripped.SerializeToString() == before.model.SerializeToString()


def messages(message):
    """`message` and all that it holds, in a fixed order."""
    stack = [message]
    while stack:
        message = stack.pop()
        yield message
        for field, content in message.ListFields():
            if field.message_type is not None:
                stack.extend([content] if hasattr(content, "ListFields") else content)


def name_slots(model):
    """The fields that hold the name of a value, node, graph, dimension or tensor."""
    for message in messages(model):
        if isinstance(message, (onnx.NodeProto, onnx.FunctionProto)):
            yield from items(message.input) + items(message.output)
        if isinstance(message, NAMED):
            yield Slot(message, "name")
        if isinstance(message, DIMENSIONS):
            yield Slot(message, "dim_param")
        if isinstance(message, onnx.GraphProto):
            yield from annotations(message)


def without_any_name(canonical):
    """The bytes of a Canonical, with the remaining names numbered as they first appear."""
    model = copy.deepcopy(canonical.model)
    identities, numbers = value_names(canonical), {}
    for slot in list(name_slots(model)):
        if slot.name and slot.name not in identities:
            sort = (isinstance(slot.holder, onnx.TensorProto), slot.key == "dim_param")
            slot.set(str(numbers.setdefault((sort, slot.name), len(numbers))))
    return model.SerializeToString()


def contested_values(canonical):
    """The identities of values that share a name within a graph, or with an outer one."""
    contested = set()
    for scope in canonical.scopes:
        for name, found in scope.definitions.items():
            outer = scope.outer
            while outer is not None and name not in outer.definitions:
                outer = outer.outer
            if not name or len(found) > 1 or outer is not None:
                contested.update(identity for _, identity in found)
    return contested


def value_names(canonical):
    return {identity: name for scope in canonical.scopes for identity, name in scope.names.items()}
