"""Usage: operator_conformance.py OPERATOR_ROWS. Start it through ./run.

Holds the rows of the operators against the schemas of onnx and of onnxruntime.
"""

import json
import sys

import numpy as np
import onnx
from onnxruntime.capi import _pybind_state
from trials import call

# Their documentation gives a default for each item, which a schema cannot hold.
LISTS = {"strides": 1, "dilations": 1, "pads": 0, "output_padding": 0}
# No model holds these: onnxruntime makes them as it runs.
INTERNAL_DOMAIN = "com.ms.internal.nhwc"
# What they give does not follow from their operands.
WITHOUT_RULE = {"Gradient"}


def default_in(attribute):
    """None if there is none."""
    if isinstance(attribute, bytes):
        attribute = onnx.AttributeProto.FromString(attribute)
    value = onnx.helper.get_attribute_value(attribute) if attribute.type else None
    return comparable(value)


def comparable(value):
    if isinstance(value, list):
        return [comparable(each) for each in value]
    return (
        value.decode()
        if isinstance(value, bytes)
        else np.float32(value)
        if isinstance(value, float)
        else value
    )


def schemas():
    """The domain, the operator, the opset, the defaults, and whether it is standard."""
    standard = onnx.defs.get_all_schemas_with_history()
    for each in standard:
        defaults = {name: default_in(a.default_value) for name, a in each.attributes.items()}
        yield each.domain, each.name, each.since_version, defaults, True
    known = {(each.domain, each.name) for each in standard}
    for each in _pybind_state.get_all_operator_schema():
        if (each.domain, each.name) not in known and each.domain != INTERNAL_DOMAIN:
            defaults = {name: default_in(a._default_value) for name, a in each.attributes.items()}
            yield each.domain, each.name, each.since_version, defaults, False


def faults_of(row, opset, defaults):
    ours = {d["name"]: comparable(d["value"]) for d in row["defaults"] if d["since"] <= opset}
    for name, value in defaults.items():
        if ours.get(name) != value and (value is not None or ours[name] != LISTS.get(name)):
            yield f"the default of {name} is {value!r}, and not {ours.get(name)!r}"


def main(program):
    every = list(schemas())
    dialects = sorted({domain or "onnx" for domain, *_ in every})
    listed = call(program, *dialects)
    rows = {(row["dialect"], row["op"]): row for row in json.loads(listed.stdout)["rows"]}
    failures = []
    for domain, op, opset, defaults, is_standard in every:
        row = rows.get((domain or "onnx", op))
        faults = list(faults_of(row, opset, defaults)) if row else ["it has no row"]
        if row and is_standard and not row["has_rule"] and op not in WITHOUT_RULE:
            faults.append("it has no rule for shapes")
        failures += [f"{domain or 'onnx'}::{op}, opset {opset}: {why}" for why in faults]
    print(*failures, f"Operators: {len(every)} schemas, {len(failures)} faults", sep="\n")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main(*sys.argv[1:])
