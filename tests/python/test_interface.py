"""Interfaces, cuts, sets of models and side files."""

from pathlib import Path

import namekeep
import onnx
import pytest
from samples import X, chain, result_of, sound, tflite


def ends(model):
    return [(each.name, each.kind) for each in model.names(interface=True)]


def test_exposes_orders_and_resizes():
    model = namekeep.load("model.onnx")
    model.interface(expose="/fc/out", order_outputs=["/fc/out"])
    assert result_of(model.to_onnx()) == (X * [3, 4]).tolist()
    assert model.diff("model.onnx", interface=True).verdict == "different"
    longer = namekeep.load(chain(2))
    longer.interface(axes={"input.1": {0: "n"}}, propagate=True)
    assert longer.to_onnx().graph.output[0].type.tensor_type.shape.dim[0].dim_param == "n"
    with pytest.raises(namekeep.Error, match="of rank 1"):
        longer.interface(axes={"input.1": {1: 5}})


def test_fixes_symbols_and_refuses_a_built_in_size():
    model = namekeep.load(
        onnx.parser.parse_model("""<ir_version: 10, opset_import: ["" : 18]>
            g (float[n,4] x) => (float[m] y) <int64[1] s = {-1}> {
                t = Concat<axis=0>(x, x) y = Reshape(t, s) }""")
    )
    [joined] = model.names(match="^t$", infer=True)
    assert (joined.type, joined.shape, joined.inferred) == ("float32", ("2*n", 4), True)
    model.interface(sizes={"n": 1})
    assert [each.shape for each in model.names(interface=True)] == [(1, 4), (8,)]
    with pytest.raises(namekeep.Error, match=r"Concat.*combines the samples.*unchecked=True"):
        model.interface(axes={"x": {0: "batch"}})
    with pytest.warns(UserWarning, match="may be wrong"):
        model.interface(axes={"x": {0: "batch"}}, unchecked=True, propagate=True)
    assert model.names(match="^y$")[0].shape == ("8*batch",)


def test_cuts():
    model = namekeep.load("model.onnx")
    model.cut(inputs="/fc/out")
    assert ends(model) == [("/fc/out", "input"), ("y", "output")]
    assert (result_of(model.to_onnx()), model.names(kind="initializer")) == ((-X).tolist(), [])
    square = namekeep.load(tflite())
    square.cut("image", "square")
    assert ends(square) == [("x:0", "input"), ("call:0", "output")]


def test_lists_producers_readers_and_sizes():
    weight, result = namekeep.load("model.onnx").names(match="Mul_7|out$")
    assert (weight.bytes, list(weight.readers)) == (8, ["/fc/Mul"])
    assert (result.producer, list(result.readers)) == ("/fc/Mul", ["neg"])


def test_renames_several_models_or_none():
    onnx.save(chain(2), "chain.onnx")
    models = namekeep.load_all(["model.onnx", "chain.onnx"])
    reports = models.rename({"y": "z", "t0": "middle"})
    assert {path: len(each.renames) for path, each in reports.items()} == {
        "model.onnx": 1,
        "chain.onnx": 2,
    }
    models.save("out")
    assert {onnx.load(path).graph.output[0].name for path in Path("out").iterdir()} == {"z"}
    with pytest.raises(namekeep.Error, match="in any of the models"):
        models.rename({"z": "again", "absent": "x"})
    with pytest.raises(namekeep.Error):
        models.save(in_place=True)
    assert onnx.load("model.onnx") == sound()


def test_a_name_at_an_unknown_place_is_carried_or_left():
    Path("c.yaml").write_text("skip: [a]\nshapes: a:2\ntitle: a\n")
    Path("map.csv").write_text("a,b\n")
    with pytest.raises(namekeep.Error, match="line 2, at shapes"):
        namekeep.remap("c.yaml", map="map.csv", key="skip")
    report = namekeep.remap("c.yaml", map="map.csv", key="skip", carry="shapes", leave=["title"])
    assert report.data == b"skip: [b]\nshapes: b:2\ntitle: a\n"


def test_checks_and_remaps_a_configuration():
    Path("c.yaml").write_text("skip: [neg, /fc/Mull]\n")
    model = namekeep.load("model.onnx")
    [fault] = model.check(side_file="c.yaml", key="skip")
    assert (fault.code, 'did you mean "/fc/Mul"' in fault.message) == ("unknown-name", True)
    model.rename({"neg": "last"}, kind="node")
    with pytest.raises(namekeep.Error, match="/fc/Mull"):
        namekeep.remap("c.yaml", map=model.name_map(), key="skip", strict=True)
    with pytest.warns(namekeep.ModelWarning):
        report = namekeep.remap("c.yaml", map=model.name_map(), key="skip")
    assert report.data == b"skip: [last, /fc/Mull]\n"
