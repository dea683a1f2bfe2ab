import dataclasses
import inspect
import json
import pickle
import warnings
from pathlib import Path

import namekeep
import onnx
import pytest
from onnx import helper
from samples import (
    chain,
    model_of,
    node_names,
    program,
    result_of,
    sound,
    tflite,
    with_external_data,
)


def names_of(model, kind):
    return [row.name for row in model.names() if row.kind == kind]


@pytest.mark.parametrize(
    "as_source",
    [
        str,
        Path,
        Path.read_bytes,
        lambda path: bytearray(path.read_bytes()),
        lambda path: memoryview(path.read_bytes()),
        onnx.load,
    ],
)
def test_loads_every_kind_of_source(folder, as_source):
    model = namekeep.load(as_source(folder / "model.onnx"))
    assert model.format == "onnx"
    assert model.to_bytes() == Path("model.onnx").read_bytes()


def test_repairs_and_renames_a_proto_and_leaves_the_given_one():
    given = chain(3)
    model = namekeep.load(given)
    fault, _ = model.check()
    assert (fault.severity, fault.code, fault.name) == ("error", "duplicate-node", "n")
    assert fault.places[0] == namekeep.Place("first", "main", 'node 0 (Neg "n")')
    assert "`Model.fix()`" in fault.advice
    assert [(each.kind, each.old, each.new) for each in model.fix().renames] == [
        ("node", "n", "n_1"),
        ("node", "n", "n_2"),
    ]
    model.rename({"input.1": "image"})
    assert model.check() == []
    assert not model.fix().changed
    assert model.to_onnx().graph.input[0].name == "image"
    assert result_of(model.to_onnx()) == [1.5, -2]
    assert given == chain(3)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda m: m.fix(unique="model"), "fix --unique model"),
        (
            lambda m: m.rename({"y": "input.1", "input.1": "y"}),
            "rename --set y=input.1 --set input.1=y",
        ),
        (
            lambda m: m.rename(inputs=["a"], outputs={0: "b"}),
            "rename --set-input 0=a --set-output 0=b",
        ),
        (lambda m: m.rename(regex=("^/(.*)/", r"\1.")), r"rename --regex ^/(.*)/ \1."),
        (lambda m: m.rename(regex={"fc": "a", "y": "z"}), "rename --regex fc a --regex y z"),
        (
            lambda m: m.rename(
                prefix="p_", kind=("value", "node"), keep_interface=True, scope="main"
            ),
            "rename --prefix p_ --kind value,node --keep-interface --scope main",
        ),
        (lambda m: m.legalize("c", max_length=8), "legalize --profile c --max-length 8"),
        (lambda m: m.autoname(), "autoname"),
        (lambda m: m.anonymize(keep_interface=True), "anonymize --keep-interface"),
        (lambda m: m.run("rename", pair={"y": "z"}), "rename --set y=z"),
        (
            lambda m: m.run_pipeline(["rename{prefix=1}", "legalize{profile=c}"]),
            "opt --passes rename{prefix=1},legalize{profile=c}",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:.*interface-renamed")
def test_writes_the_programs_model_map_and_renames(call, words):
    printed = program(*words.split(), "model.onnx", "-o", "a.onnx", "--map-out", "a.json", "--json")
    model = namekeep.load("model.onnx")
    report = call(model)
    assert model.save("b.onnx", map_out=Path("b.json")).map_saved
    assert Path("b.onnx").read_bytes() == Path("a.onnx").read_bytes()
    assert Path("b.json").read_text() == Path("a.json").read_text() == model.name_map().to_json()
    expected = json.loads(printed.stdout)["renames"]
    assert [vars(each) for each in report.renames] == [each | {"what": ""} for each in expected]


def test_every_option_of_a_command_has_a_keyword():
    others = {
        "set": "names",
        "pair": "names",
        "set_input": "inputs",
        "set_output": "outputs",
        "from_": "reference",
        "strip_docs": "keep_docs",
        "strip_metadata": "keep_metadata",
    }
    methods = {name: name for name in ("rename", "legalize", "autoname", "anonymize", "restore")}
    known = {info.name: info for info in namekeep.passes()}
    for name, method in (methods | {"name-fix": "fix"}).items():
        keywords = inspect.signature(getattr(namekeep.Model, method)).parameters
        assert {others.get(each.name, each.name) for each in known[name].options} <= set(keywords)


def test_lists_quantisation(tmp_path):
    path = tmp_path / "quantised.ir"
    scales = "{scale=[0.5, 2.], zero_point=[1, -3], axis=1}"
    path.write_text(f"graph(%x : Char(3, 2){scales}):\nreturn (%x)")
    first = namekeep.load(path).names(interface=True)[0]
    assert first.quantization == namekeep.Quantization((0.5, 2.0), (1, -3), axis=1, block_size=0)


def test_lists_names():
    assert namekeep.load(tflite()).names(interface=True)[0] == namekeep.Name(
        "x:0",
        "input",
        "main",
        "float32",
        (2,),
        False,
        False,
        (namekeep.SignatureName("serve", "input", "image"),),
        readers=("MUL@0",),
    )
    assert names_of(namekeep.load("model.onnx"), "node") == ["/fc/Mul", "neg"]


def test_takes_a_function_as_a_rule():
    model = namekeep.load(sound())
    report = model.rename(
        lambda name: name.upper() if "/" in name else None, kind=["value", "node"]
    )
    assert {each.new for each in report.renames} == {"/FC/OUT", "/FC/MUL"}
    with pytest.raises(namekeep.Error, match="would both be called"):
        model.rename(lambda name: "same")
    with pytest.raises(TypeError, match="takes a str, not int"):
        model.rename(len)
    assert result_of(model.to_onnx()) == [4.5, -8]


def test_takes_a_function_as_a_name_generator():
    asked = []

    def generate(request):
        asked.append(request)
        return None if len(asked) == 3 else request.op.lower()

    model = namekeep.load(chain(4))
    model.fix(name_generator=generate)
    assert node_names(model) == ["n", "neg", "neg_1", "n_1"]
    assert asked[0] == namekeep.NameRequest("node", "n", "Neg", "n")


def test_names_are_taken_literally_and_need_not_be_utf8():
    model = namekeep.load(sound())
    model.rename({"y": "a=b,c=\udcff"}, inputs=["'x'"])
    assert b"a=b,c=\xff" in model.to_bytes()
    assert [row.name for row in model.names(interface=True)] == ["'x'", "a=b,c=\udcff"]


def test_an_empty_dict_renames_nothing_but_no_rule_is_a_mistake():
    model = namekeep.load(sound())
    assert not model.rename({}).changed
    with pytest.raises(namekeep.Error, match="give a rule"):
        model.rename()


@pytest.mark.parametrize(
    "call", [lambda m: m.rename(prefix="p", scope=[]), lambda m: m.legalize("c", kind=[])]
)
def test_an_empty_selection_does_not_mean_everything(call):
    with pytest.raises(namekeep.Error, match="is empty"):
        call(namekeep.load(sound()))


@pytest.mark.parametrize("saves", [False, True])
def test_a_map_leads_back_over_several_passes(saves):
    model = namekeep.load(chain(30))
    model.fix()
    model.rename(prefix="p_")
    model.anonymize()
    model.save("hidden.onnx", map_out="map.json")
    again = namekeep.load("hidden.onnx")
    with warnings.catch_warnings(action="ignore"):  # The duplicates come back too.
        again.rename(map="map.json" if saves else model.name_map(), reverse=True)
    assert again.to_onnx() == chain(30)


def test_remaps_a_side_file():
    model = namekeep.load(sound())
    model.rename({"input.1": "image"})
    assert model.name_map().renames == [namekeep.MapEntry("value", "input.1", "image")]
    table = Path("table.cache")
    table.write_text("TRT-8601-EntropyCalibration2\ninput.1: 3c010a14\n")
    report = namekeep.remap(table, map=model.name_map())
    assert (report.written, report.renames) == (
        False,
        [namekeep.RemappedName("input.1", "image", 2)],
    )
    model.save("out.onnx", map_out="map.json")
    assert namekeep.remap(table, table, map="map.json").written
    assert table.read_bytes() == report.data == b"TRT-8601-EntropyCalibration2\nimage: 3c010a14\n"


def test_a_map_tells_of_merged_and_erased_names():
    nodes = [
        helper.make_node("Neg", ["input.1"], ["inner"]),
        helper.make_node("Identity", ["inner"], ["y"]),
        helper.make_node("Abs", ["input.1"], ["unread"]),
    ]
    model = namekeep.load(model_of(nodes))
    model.run("eliminate-identities")
    model.run("dce")
    assert model.name_map().losses == [
        namekeep.LostName("value", "inner", merged_into="y", erased_by=None),
        namekeep.LostName("value", "unread", merged_into=None, erased_by="dce"),
    ]
    Path("table.cache").write_text("inner 2.5\n")
    assert namekeep.remap("table.cache", map=model.name_map()).data == b"y 2.5\n"


def test_compares_and_restores():
    model = namekeep.load(sound())
    model.rename(prefix="p_")
    assert model.diff(model).verdict == "identical"
    assert len(model.diff(sound()).renames) == 4
    assert namekeep.diff(sound(), sound(weight=(3, 5))).verdict == "different"
    assert namekeep.diff("model.onnx", model, map_out="map.json").map_saved
    renamed = namekeep.load(sound())
    renamed.rename(map="map.json")
    assert renamed.to_bytes() == model.to_bytes()
    assert not model.restore(model).changed
    model.restore("model.onnx")
    assert model.to_onnx() == sound()
    with pytest.raises(namekeep.Error, match="would overwrite the reference"):
        model.save("model.onnx")


def test_lowers_tflite():
    model = namekeep.load(tflite())
    with pytest.raises(namekeep.Error, match="convert"):
        model.to_onnx()
    model.convert("onnx", from_signature=True, opset=18)
    assert model.to_onnx().graph.output[0].name == "square"
    assert result_of(model.to_onnx()) == [2.25, 4]
    assert ("x:0", "image") in [(each.old, each.new) for each in model.name_map().renames]
    with pytest.raises(namekeep.Error, match="the extension says TFLite"):
        model.save("out.tflite")


def test_prints_ir_text():
    assert namekeep.load("model.onnx").to_text().encode() == program("opt", "model.onnx").stdout


def test_renames_a_net_with_its_init_net():
    Path("net.pbtxt").write_text('op { input: "w" output: "y" type: "Relu" } external_input: "w"')
    Path("init.pbtxt").write_text('op { output: "w" type: "ConstantFill" }')
    model = namekeep.load("net.pbtxt", init_net="init.pbtxt")
    model.rename({"w": "v"})
    for incomplete in model.to_bytes, lambda: model.save("out.pbtxt"):
        with pytest.raises(namekeep.Error, match="`init_net_out=FILE`"):
            incomplete()
    model.save("out.pbtxt", init_net_out="out_init.pbtxt")
    assert 'output: "v"' in Path("out_init.pbtxt").read_text()


def test_the_spellings_of_ir_text_reach_the_map_but_not_the_model():
    ops = 'op { input: "x" output: "t" type: "Relu" } op { input: "t" output: "t" type: "Relu" }'
    model = namekeep.load(ops.encode(), format="pbtxt")
    with warnings.catch_warnings(action="ignore"):
        model.save("net.ir", map_out="map.json")
    assert '"t.1"' in Path("map.json").read_text()
    assert model.name_map().renames == []
    assert not model.save("net.pbtxt").changed
    assert "t.1" not in Path("net.pbtxt").read_text()


def test_models_that_restore_each_other_can_still_replace_their_own_files():
    onnx.save(sound(), "other.onnx")
    ours, theirs = namekeep.load("model.onnx"), namekeep.load("other.onnx")
    for _ in range(50):
        ours.restore(theirs)
        theirs.restore(ours)
    assert ours.save("model.onnx").written


def test_takes_external_data_along(folder, monkeypatch):
    model = namekeep.load(with_external_data("big.onnx"))
    (folder / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    model.anonymize()
    assert result_of(model.to_onnx()) == [4.5, -8]
    assert len(model.save("out.onnx").copied_files) == 1
    assert result_of(onnx.load("out.onnx")) == [4.5, -8]
    with pytest.warns(namekeep.ModelWarning, match="external data"):
        model.to_bytes()
    with pytest.warns(namekeep.ModelWarning, match="new file names"):
        model.to_onnx(load_external_data=False)


def test_saves_only_as_asked():
    model = namekeep.load("model.onnx")
    assert not model.save("out.onnx", dry_run=True).written
    assert not model.save("out.onnx", only_if_changed=True).written
    assert not Path("out.onnx").exists()
    for name in "a", "b":
        model.rename(outputs=[name])
        model.save("model.onnx")
        assert onnx.load("model.onnx").graph.output[0].name == name
    model.save("-")
    assert namekeep.load("-").to_bytes() == Path("-").read_bytes()


def test_checks_folders():
    onnx.save(chain(30), "faulty.onnx")
    Path("cut.onnx").write_bytes(Path("model.onnx").read_bytes()[:40])
    summary = namekeep.check_files(".", jobs=2)
    cut, faulty, clean = summary.models
    assert "cut.onnx" in cut.error
    assert (faulty.errors, faulty.fixable, clean.diagnostics, summary.ok) == (29, 29, [], False)
    assert namekeep.check_files([Path("model.onnx")]).ok
    assert not namekeep.check_files("model.onnx", profile="c").ok


@pytest.mark.parametrize(
    ("call", "text"),
    [
        (lambda m: m.rename({"neg": "n"}), '`kind="node"`'),
        (lambda m: m.rename({"input1": "x"}), '"input.1"'),
        (lambda m: m.rename(prefix="p", reverse=True), "`reverse=True`"),
        (lambda m: m.rename(inputs={-1: "x"}), "counted from 0"),
        (lambda m: m.legalize(), '`profile="c" | "python"'),
        (lambda m: m.legalize(max_length=0), "`max_length` takes a number from 1"),
        (lambda m: m.save("out.ir"), "`Model.convert()`"),
        (lambda m: m.save("out.onnx\0.bak"), "is no path"),
        (lambda m: m.save("out.onnx", map_out="model.onnx"), "would overwrite the model"),
        (lambda m: m.convert("tflite"), "cannot convert ONNX to TFLite"),
        (lambda m: m.run("nothing"), "`namekeep.passes()`"),
        (lambda m: m.restore("absent.onnx"), "absent.onnx"),
    ],
)
def test_errors_are_worded_for_python(call, text):
    with pytest.raises(namekeep.Error) as raised:
        call(namekeep.load("model.onnx"))
    assert text in str(raised.value)
    assert "--" not in str(raised.value)


def test_does_not_guess_a_wiring():
    nodes = [("Neg", ["input.1"], ["t"]), ("Abs", ["input.1"], ["t"]), ("Relu", ["t"], ["y"])]
    model = namekeep.load(model_of([helper.make_node(*node) for node in nodes]))
    with pytest.raises(namekeep.Error, match="bind_in_order=True"):
        model.fix()
    with warnings.catch_warnings(action="ignore"):
        model.fix(bind_in_order=True)
    assert result_of(model.to_onnx()) == [1.5, 2]


def test_warns_once_at_the_callers_line():
    model = namekeep.load(model_of([helper.make_node("Add", ["a", "b"], ["y"], "add")]))
    with pytest.warns(namekeep.ModelWarning, match="and 1 more") as caught:
        report = model.fix()
    assert [each.filename for each in caught] == [__file__]
    assert [each.name for each in report.diagnostics] == ["a", "b"]


def test_results_and_errors_can_be_sent_between_processes():
    report = namekeep.load(chain(40)).fix()
    assert pickle.loads(pickle.dumps(report)) == report
    assert (
        json.loads(json.dumps(dataclasses.asdict(namekeep.load(chain(40)).fix())))["renames"][-1][
            "new"
        ]
        == "n_39"
    )
    model = namekeep.load(sound())
    model.anonymize()
    model.rename(map=pickle.loads(pickle.dumps(model.name_map())), reverse=True)
    assert model.to_onnx() == sound()
    assert pickle.loads(pickle.dumps(namekeep.Error("why"))).args == ("why",)
