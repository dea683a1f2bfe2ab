"""What each renaming command promises of a model, judged on onnx's own classes."""

import copy
import re

import canonical
import onnx
from trials import unless

PREFIX = "rename --prefix p/ --kind value --kind node --kind graph --kind dim --kind tensor"
COMMANDS = [PREFIX, "legalize --profile c", "autoname", "anonymize"]
C_IDENTIFIER = re.compile(r"(?!_[A-Z])(?!.*__)[A-Za-z_][A-Za-z0-9_]*")
# Those that an exporter might come up with; the unit tests cover the others.
C_KEYWORDS = re.compile(
    r"and|or|not|xor|if|else|for|while|switch|case|default|return|new|true|false"
    r"|bool|char|short|int|long|float|double|const|(const|static|dynamic)_cast"
)
TEXT_FIELDS = {"doc_string", "metadata_props", "producer_name", "producer_version", "denotation"}
VENDORS_DOMAIN = re.compile(
    r"|ai\.onnx(\.ml|\.preview|(\.preview)?\.training)?"
    r"|com\.microsoft(\.experimental|\.mlfeaturizers|\.nchwc)?"
)
SERIAL_NUMBER = re.compile(r"\d+|_?val_\d+|onnx::\w+_\d+")


def is_c_identifier(name):
    return bool(C_IDENTIFIER.fullmatch(name)) and not C_KEYWORDS.fullmatch(name)


def without_text(model):
    """A copy that lacks what `anonymize` takes out."""
    model = copy.deepcopy(model)
    for message in canonical.messages(model):
        for field in TEXT_FIELDS.intersection(message.DESCRIPTOR.fields_by_name):
            message.ClearField(field)
    model.ClearField("domain")
    return model


def without_symbols(model):
    """A copy whose functions are known by their place, and files and idle domains by no name."""
    model = without_text(model)
    places = {(f.domain, f.name, f.overload): str(i) for i, f in enumerate(model.functions)}
    domains = {function.domain for function in model.functions}
    used = {m.domain for m in canonical.messages(model) if isinstance(m, onnx.NodeProto)}
    for message in canonical.messages(model):
        if isinstance(message, (onnx.NodeProto, onnx.FunctionProto)):
            field = "name" if canonical.is_function(message) else "op_type"
            if place := places.get((message.domain, getattr(message, field), message.overload)):
                message.domain, message.overload = "own", ""
                setattr(message, field, place)
        elif isinstance(message, onnx.OperatorSetIdProto) and message.domain in domains:
            message.domain = "own"
        elif isinstance(message, onnx.OperatorSetIdProto):
            if message.domain not in used and not VENDORS_DOMAIN.fullmatch(message.domain):
                message.domain = "idle"
        elif isinstance(message, onnx.StringStringEntryProto) and message.key == "location":
            message.value = ""
    return model


def broken_promises(command, before, after):
    """Takes two ModelProtos."""
    if command == "anonymize":
        texts = [
            content
            for message in canonical.messages(after)
            for field, content in message.ListFields()
            if field.name in TEXT_FIELDS and content
        ]
        yield from unless(not texts, f"text is left: {str(texts)[:200]}")
        before, after = without_symbols(before), without_symbols(after)
    old, new = canonical.Canonical(before), canonical.Canonical(after)
    if canonical.without_any_name(old) != canonical.without_any_name(new):
        yield "more than names changed"
        return
    old_values, new_values = canonical.value_names(old), canonical.value_names(new)
    pinned = {old_values[value] for value in old.pinned & old_values.keys()}
    if any(old_values[value] != new_values[value] for value in old.pinned & old_values.keys()):
        yield "a pinned name changed"

    slots = zip(canonical.name_slots(before), canonical.name_slots(after), strict=True)
    pairs = {(was.name, now.name) for was, now in slots}
    if any(bool(was) != bool(now) for was, now in pairs):
        yield "something gained or lost its name"
    pairs = {(was, now) for was, now in pairs if was and not (was == now and was in pinned)}
    if command == PREFIX:
        yield from unless(all(now == "p/" + was for was, now in pairs), "a name lacks the prefix")
    elif command.startswith("legalize"):
        yield from judge_legalize(pairs)
    elif command == "autoname":
        yield from judge_autoname(before, after, old_values, new_values, pinned)
    else:
        left = {was for was, _ in pairs} & {now for _, now in pairs}
        yield from unless(not left, f"old names are left: {sorted(left)[:3]}")


def judge_legalize(pairs):
    yield from unless(all(is_c_identifier(now) for _, now in pairs), "a name is still illegal")
    changed = [was for was, now in pairs if was != now and is_c_identifier(was)]
    yield from unless(not changed, f"legal names changed: {changed[:3]}")
    yield from unless(
        len({was for was, _ in pairs}) == len(pairs) == len({now for _, now in pairs}),
        "the mapping is not one to one",
    )


def judge_autoname(before, after, old_values, new_values, pinned):
    def interface(model):
        return [value.name for value in [*model.graph.input, *model.graph.output]]

    yield from unless(interface(before) == interface(after), "the interface changed")
    spared = pinned | set(interface(before))
    left = [name for name in set(new_values.values()) - spared if SERIAL_NUMBER.fullmatch(name)]
    yield from unless(not left, f"serial numbers are left: {left[:3]}")
    changed = [was for value, was in old_values.items() if was != new_values[value]]
    notes = (p for m in canonical.messages(before) for p in getattr(m, "metadata_props", []))
    calls = (note.value for note in notes if note.key == "pkg.torch.onnx.fx_node")
    made_up = set(re.findall(r"%(\w+)", " ".join(calls)))
    plain = [was for was in changed if not re.search(r"[\d;]", was) and was not in made_up]
    yield from unless(not plain, f"plain words changed: {plain[:3]}")
