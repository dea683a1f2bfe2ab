"""`compare` as a call and as a command: its inputs, its reports and its refusals."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import namekeep
import numpy as np
import onnx
import pytest
from samples import parsed, program, sound, tflite


def test_gives_the_figures_and_tells_own_error_from_inherited():
    result = namekeep.compare(sound((3, 4)), sound((3, 5)), inputs={"input.1": [1, 1]})
    product, negated = result.tensors
    assert (result.agrees, result.first_divergence) == (False, "/fc/out")
    assert (product.max_error, product.own_max_error) == (1, 1)
    assert product.snr_db == pytest.approx(20 * np.log10(5))
    assert product.cosine == pytest.approx(29 / 5 / 34**0.5)
    assert (negated.agrees, negated.max_error, negated.own_max_error) == (True, 1, 0)


def test_the_tolerance_is_a_share_of_the_largest_value():
    near = sound((3, 4.004))
    for tolerance, agrees in (2e-3, True), (5e-4, False):
        result = namekeep.compare(sound(), near, inputs={"input.1": [1, 1]}, tolerance=tolerance)
        assert result.agrees == agrees


def test_an_assert_on_a_result_fails_if_the_models_differ():
    assert namekeep.compare(sound(), sound())
    assert not namekeep.compare(sound(), sound((3, 5)))
    assert namekeep.diff(sound(), sound())
    assert not namekeep.diff(sound(), sound((3, 5)))
    renamed = namekeep.load(sound())
    renamed.rename(prefix="p")
    assert not renamed.diff(sound())


def command(second, *options, stdout=subprocess.PIPE):
    """In this Python, which has the runtimes. The installed program's has only the wheel."""
    words = [sys.executable, "-m", "namekeep", "compare", "model.onnx", second, *options]
    return subprocess.run(words, stdout=stdout, stderr=subprocess.PIPE, check=False)


def test_the_command_says_how_to_get_the_runtimes():
    done = program("compare", "model.onnx", "model.onnx")
    assert (done.returncode, b"pip install 'namekeep[compare]'" in done.stderr) == (2, True)


def test_the_command_has_three_statuses():
    onnx.save(sound((3, 5)), "other.onnx")
    np.savez("blind.npz", **{"input.1": np.float32([1, 0])})
    assert command("other.onnx", "--inputs", "blind.npz").returncode == 0
    parted = command("other.onnx", "--json")
    report = json.loads(parted.stdout)
    assert (parted.returncode, report["first_divergence"]) == (1, "/fc/out")
    assert [each["name"] for each in report["tensors"]] == ["/fc/out", "y"]
    refused = command("other.onnx", "--inputs", "model.onnx", "--json")
    assert (refused.returncode, "no .npz file" in json.loads(refused.stdout)["error"]) == (2, True)


def test_inputs_may_come_through_a_pipe():
    np.savez("ones.npz", **{"input.1": np.float32([1, 1])})
    onnx.save(sound((3, 5)), "other.onnx")
    script = '"$0" -m namekeep compare model.onnx other.onnx --inputs <(cat ones.npz)'
    done = subprocess.run(["bash", "-c", script, sys.executable], capture_output=True, check=False)
    assert b"differ: outputs at 14.0 dB" in done.stderr


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_full_standard_output_is_no_verdict(options):
    with Path("/dev/full").open("wb") as full:
        done = command("model.onnx", *options, stdout=full)
    assert (done.returncode, b"cannot write to standard output" in done.stderr) == (2, True)


def test_a_page_replaces_no_model():
    onnx.save(sound(), "other.onnx")
    assert command("model.onnx", "--html", "other.onnx").returncode == 2
    assert onnx.load("other.onnx") == sound()


def test_the_summary_gives_the_verdict_the_snr_and_how_much_was_paired():
    onnx.save(sound((3, 5)), "other.onnx")
    np.savez("ones.npz", **{"input.1": np.float32([1, 1])})
    done = command("other.onnx", "--inputs", "ones.npz")
    assert b"differ: outputs at 14.0 dB, 2 of 2 tensors paired, 1 sample\n" in done.stderr
    assert b'Mul "/fc/out", node "/fc/Mul", in "fc"' in done.stdout


def test_results_and_models_show_briefly_and_as_html():
    markup = parsed("g (float[2] x) => (float[2] y) { y = Neg(x) }")
    model = namekeep.load(markup)
    report = model.rename({"y": "<b>"})
    other = parsed("g (float[2] x) => (float[2] y) { y = Abs(x) }")
    result = namekeep.compare(model, other, inputs=([1, 2],))
    assert repr(model) == "<Model: onnx, (x) -> (<b>)>"
    assert repr(report) == "<Report: changed=True, 1 renames, 0 diagnostics>"
    assert repr(result).startswith("<Comparison: differ: outputs at -6.0 dB, 1 of 1 tensors")
    for each in model, report, result, model.diff(markup):
        assert "<td>&lt;b&gt;</td>" in each._repr_html_()


def test_sets_dynamic_sizes():
    model = parsed("g (float[n,m] x) => (float[n,m] y) { y = Neg(x) }")
    for options in {"sizes": {"n": 3, "m": 5}}, {"shapes": {"x": [3, 5]}}:
        assert namekeep.compare(model, model, **options).tensors[0].shape == (3, 5)
    with pytest.raises(namekeep.Error, match='no input has a dimension "k"'):
        namekeep.compare(model, model, sizes={"k": 1})
    with pytest.raises(namekeep.Error, match=r"is \[n,m\], and cannot be \[3\]"):
        namekeep.compare(model, model, shapes={"x": [3]})


def test_allows_for_channels_last():
    first = parsed("g (float[1,3,4,5] x) => (float[1,3,4,5] y) { y = Softmax<axis=1>(x) }")
    for axis, agrees in (3, True), (1, False):
        last = f"g (float[1,4,5,3] x) => (float[1,4,5,3] y) {{ y = Softmax<axis={axis}>(x) }}"
        assert namekeep.compare(first, parsed(last)).agrees == agrees


@pytest.mark.parametrize(
    "ending", ["z = Transpose<perm=[0,2,1]>(t)", "z = Reshape(t, sizes)"], ids=["moved", "reshaped"]
)
def test_an_output_keeps_its_shape_under_any_name_where_the_inputs_do(ending):
    head = "g (float[2,3,4] x) => "
    first = parsed(head + "(float[2,3,4] y) { y = Tanh(x) }")
    second = parsed(
        head + f"(float[2,4,3] z) {{ t = Tanh(x)  {ending} }}", sizes=np.array([2, 4, 3])
    )
    assert "its shape is [2, 3, 4] in one model" in namekeep.compare(first, second).why


def test_an_output_whose_axes_have_moved_unseen_is_told_of():
    ending = "=> (float[1,3,3,3] y) { y = Slice(x, starts, ends) }"
    bounds = {"starts": np.zeros(4, int), "ends": np.full(4, 3)}
    models = (parsed(f"g (float[1,{n}] x) {ending}", **bounds) for n in ("3,4,5", "4,5,3"))
    with pytest.warns(namekeep.ModelWarning, match="its axes in another order"):
        assert namekeep.compare(*models).agrees


def test_compares_tflite_with_tflite_and_with_onnx():
    Path("square.tflite").write_bytes(tflite())
    assert namekeep.compare("square.tflite", tflite()).agrees
    for op, divergence in ("Mul", None), ("Add", "call:0"):
        other = parsed(f"g (float[2] a) => (float[2] b) {{ b = {op}(a, a) }}")
        assert namekeep.compare("square.tflite", other).first_divergence == divergence


def test_large_integer_products_do_not_saturate():
    head = "g (float[1,4] x) => (int32[1,1] y) <float s = {0.001}, uint8 z = {0}, "
    body = "> { q = QuantizeLinear(x, s, z)  y = MatMulInteger(q, w, z) }"
    signed, unsigned = (
        parsed(f"{head}{element}[4,1] w = {{127, 127, 127, 127}}{body}")
        for element in ("int8", "uint8")
    )
    result = namekeep.compare(signed, unsigned, inputs={"x": [[1, 1, 1, 1]]})
    assert (result.tensors[-1].name, result.tensors[-1].max_error) == ("y", 0)


def test_a_factor_that_has_moved_is_no_fault():
    def with_factors(first, second):
        return parsed(f"""g (float[8] x) => (float[8] y)
            <float a = {{{first}}}, float b = {{{second}}}>
            {{ t = Mul(x, a)  u = Relu(t)  y = Mul(u, b) }}""")

    assert namekeep.compare(with_factors(2, 6), with_factors(4, 3)).agrees
    assert namekeep.compare(with_factors(2, 6), with_factors(4, 6)).first_divergence == "t"


@pytest.mark.parametrize(
    ("first", "second", "divergence"),
    [
        ("p = Sigmoid(x)  q = Tanh(x)", "q = Sigmoid(x)  p = Tanh(x)", "p"),
        ("p = Sub(x, z)  q = Neg(x)", "p = Sub(z, x)  q = Neg(x)", "p"),
        ("p = Abs(z)  q = Neg(x)", "p = Abs(z)  t = Neg(x)  q = Transpose(t)", "q"),
        ("p = Abs(z)  q = Log(x)", "p = Abs(z)  t = Log(x)  q = Neg(t)", "q"),
        ("p = Abs(z)  q = Where(c, x, z)", "p = Abs(z)  q = Identity(x)", "q"),
        ("p = Abs(z)  q = Where(c, x, z)", "p = Abs(z)  q = Identity(z)", "q"),
        (
            "m = Constant<value_floats=[-1e9, 0.0, 0.0]>()  p = Add(x, m)  q = Softmax(p)",
            "m = Constant<value_floats=[-1e9, 1.0, 0.0]>()  p = Add(x, m)  q = Softmax(p)",
            "p",
        ),
    ],
)
def test_finds_what_a_caller_would_notice(first, second, divergence):
    head = "g (float[3,3] x, float[3,3] z, bool c) => (float[3,3] p, float[3,3] q)"
    models = (parsed(f"{head} {{ {body} }}") for body in (first, second))
    assert namekeep.compare(*models).first_divergence == divergence


def test_a_lost_output_is_a_divergence():
    both = parsed("g (float[2] x) => (float[2] p, float[2] q) { p = Neg(x)  q = Exp(x) }")
    one = parsed("g (float[2] x) => (float[2] p) { p = Neg(x) }")
    assert namekeep.compare(both, one).first_divergence == "q"


def test_a_scale_that_ruins_a_tensor_is_a_divergence():
    def quantised(scale):
        return parsed(f"""g (float[64] x) => (float[64] y) <float s = {{{scale}}}, int8 z = {{0}}>
            {{ t = Tanh(x)  q = QuantizeLinear(t, s, z)  d = DequantizeLinear(q, s, z)
               y = Neg(d) }}""")

    plain = parsed("g (float[64] x) => (float[64] y) { t = Tanh(x)  y = Neg(t) }")
    assert namekeep.compare(plain, quantised(0.007)).agrees
    assert namekeep.compare(plain, quantised(0.0004)).first_divergence == "t"


def test_refuses_where_nothing_can_be_paired():
    other = parsed("g (float[2] p) => (int64[1] q) { q = Shape(p) }")
    with pytest.raises(namekeep.Error, match="could be paired"):
        namekeep.compare(sound(), other)


def test_a_crash_of_the_runtime_becomes_a_message():
    def crash(step):
        if step.startswith("running"):
            children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
            os.kill(int(children[-1]), signal.SIGSEGV)

    endless = parsed("""g (float[2] x) => (float[2] y) <bool yes = {1}> {
        y = Loop<body = b (int64 i, bool c, float[2] v) => (bool d, float[2] w) {
            d = Identity(c)  w = Neg(v) }>("", yes, x) }""")
    with pytest.raises(namekeep.Error, match=r"crashed \(Segmentation fault\) while running"):
        namekeep.compare(endless, endless, progress=crash)
