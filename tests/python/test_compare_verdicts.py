"""When `compare` says agree, differ and inconclusive."""

import json
import logging
import subprocess
import sys
from pathlib import Path

import namekeep
import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import helper, numpy_helper
from onnxruntime import quantization
from samples import parsed
from twins import tools

ROW = "g (float[1,8] x) => (float[1,8] y)"
SAMPLES = [{"x": x} for x in np.random.default_rng(0).standard_normal((16, 1, 8, 16)).astype("f")]
NETWORK = """g (float[1,8,16] x) => (float[1,8,16] y) {
    m = MatMul(x, w1)  t = Tanh(m)  n = MatMul(t, w2)  u = Abs(n)  y = MatMul(u, w3) }"""


@pytest.fixture(autouse=True)
def quiet_quantiser():
    logging.disable(logging.WARNING)
    yield
    logging.disable(logging.NOTSET)


def twins(text=NETWORK, tool="static QDQ", **weights):
    onnx.save(parsed(text, **(weights or dict.fromkeys(("w1", "w2", "w3"), (16, 16)))), "a.onnx")
    tools.TOOLS[tool]("a.onnx", "b.onnx", SAMPLES)


def edited(name, edit):
    model = onnx.load("b.onnx")
    [tensor] = [each for each in model.graph.initializer if each.name == name]
    data = numpy_helper.to_array(tensor)
    tensor.CopyFrom(numpy_helper.from_array(np.asarray(edit(data), data.dtype), name))
    return model


def test_outputs_must_reach_the_least_snr_and_random_inputs_cannot_show_that_they_do_not():
    twins(tool="4 bits")
    given = namekeep.compare("a.onnx", "b.onnx", inputs=SAMPLES)
    assert (given.verdict, given.first_divergence, given.samples) == ("differ", None, 16)
    assert 10 < given.snr_db < 20
    assert namekeep.compare("a.onnx", "b.onnx", inputs=SAMPLES, min_snr=10).verdict == "agree"
    random = namekeep.compare("a.onnx", "b.onnx")
    assert (random.verdict, bool(random), random.first_divergence) == ("inconclusive", False, None)


def test_where_both_round_alike_the_layers_decide():
    twins()
    tools.TOOLS["static operators"]("a.onnx", "c.onnx", SAMPLES)
    nudged = edited("w3_scale", lambda scale: scale * 1.00002)
    assert namekeep.compare("b.onnx", nudged, inputs=SAMPLES, min_snr=200).verdict == "agree"
    assert namekeep.compare("a.onnx", nudged, inputs=SAMPLES, min_snr=200).verdict == "differ"


def test_models_that_round_alike_are_not_excused_a_fault_beside_a_huge_value():
    text = """g (float[1,8,16] x) => (float[1,8,16] y) {
        s = Add(x, offsets)  t = Mul(s, factors)  u = Sub(t, offsets)  y = MatMul(u, w) }"""
    offsets = np.float32([1e6] + [0] * 15)
    for path, factor in ("sound.onnx", 1), ("faulty.onnx", -1):
        # Beside the offset, no layer sees what the factor does.
        model = parsed(
            text,
            factors=np.float32([1] + [factor] * 15),
            offsets=offsets,
            w=(16, 16),
        )
        onnx.save(model, "a.onnx")
        tools.TOOLS["dynamic"]("a.onnx", path, SAMPLES)
    assert namekeep.compare("sound.onnx", "faulty.onnx", inputs=SAMPLES).verdict == "differ"


@pytest.mark.parametrize(("op", "divergence"), [("Floor", None), ("Round", "y")])
def test_whole_numbers_that_the_reference_asks_for_are_no_noise(op, divergence):
    text = "g (float[1,8,16] x) => (float[1,8,16] y) { m = MatMul(x, w)  s = Mul(m, k)  y = OP(s) }"
    weights = {"w": (16, 16), "k": np.float32(5)}
    twins(text.replace("OP", op), "dynamic", **weights)
    reference = parsed(text.replace("OP", "Floor"), **weights)
    assert namekeep.compare(reference, "b.onnx", inputs=SAMPLES).first_divergence == divergence


@pytest.mark.parametrize("tool", ["static QDQ", "static operators", "dynamic"])
def test_a_scale_that_is_five_percent_off_is_a_fault_of_its_layer(tool):
    twins(tool=tool)
    result = namekeep.compare("a.onnx", edited("w2_scale", lambda s: s * 1.05), inputs=SAMPLES[0])
    assert result.first_divergence == "n"
    assert 'its weight "w2" is 1.05 times' in result.why


@pytest.mark.parametrize(
    ("name", "edit", "divergence"),
    [
        ("n_scale", lambda scale: scale / 4, "n"),
        ("n_scale", lambda scale: scale * 16, "n"),
        ("n_zero_point", lambda zero: zero + 100, "n"),
        ("x_scale", lambda scale: scale / 4, "x"),
    ],
)
def test_a_range_that_does_not_fit_given_inputs_is_a_fault(name, edit, divergence):
    twins()
    result = namekeep.compare("a.onnx", edited(name, edit), inputs=SAMPLES[0], min_snr=0)
    assert [row.name for row in result.tensors if not row.agrees] == [divergence]
    assert "the scale and zero point" in result.why


def test_a_changed_row_of_a_table_is_a_fault_though_no_input_reads_it():
    text = "g (int64[2] i) => (float[2,8] y) { y = Gather(table, i) }"
    table = np.random.default_rng(0).standard_normal((50, 8)).astype("f")
    models = parsed(text, table=table), parsed(text, table=table[[*range(48), 49, 48]])
    assert namekeep.compare(*models, inputs=([0, 1],)).first_divergence == "y"


def test_an_operand_of_a_concat_that_is_rounded_away_is_a_fault():
    twins(
        """g (float[1,8,16] x) => (float[1,7,16] out) <float pixels = {640}> {
            b = MatMul(wb, x)  unit = Sigmoid(b)  boxes = Mul(unit, pixels)
            c = MatMul(wc, x)  scores = Sigmoid(c)  out = Concat<axis = 1>(boxes, scores) }""",
        wb=(4, 8),
        wc=(3, 8),
    )
    result = namekeep.compare("a.onnx", "b.onnx", inputs=SAMPLES[0])
    assert (result.first_divergence, result.snr_db > 30) == ("out", True)
    assert '100% of its operand "scores"' in result.why
    assert namekeep.compare("a.onnx", "b.onnx").verdict == "inconclusive"


@pytest.mark.parametrize(
    ("op", "operand", "why"),
    [
        ("Mul", [640] * 8 + [1] * 8, "8 of the 16 channels of this output round to zero"),
        ("Add", [-10000] * 2 + [0] * 14, "loses 100% of this output"),
    ],
)
def test_large_values_beside_those_that_are_rounded_away_excuse_nothing(op, operand, why):
    text = f"g (float[1,8,16] x) => (float[1,8,16] y) {{ s = Sigmoid(x)  y = {op}(s, k) }}"
    twins(text, k=np.float32(operand))
    result = namekeep.compare("a.onnx", "b.onnx", inputs=SAMPLES)
    assert (result.first_divergence, why in result.why) == ("y", True)


@pytest.mark.parametrize("name", ["w_quantized", "b_quantized"])
def test_a_ruined_weight_does_not_excuse_itself(name):
    small = 0.02 * np.random.default_rng(2).standard_normal((17, 16)).astype("f")
    text = """g (float[1,8,16] x) => (float[1,8,16] y) {
        t = MatMul(x, w)  u = Add(t, x)  y = Add(u, b) }"""
    twins(text, w=small[1:], b=4 * small[0])
    ruined = edited(name, lambda codes: np.random.default_rng(0).integers(0, 2, codes.shape))
    result = namekeep.compare("a.onnx", ruined, inputs=SAMPLES, min_snr=0)
    assert f'its weight "{name[0]}"' in result.why


def test_slight_clipping_blames_no_layer_and_is_no_agreement():
    text = "g (float[1,8,16] x) => (float[1,8,16] y) { y = Add(x, k) }"
    twins(text, k=np.float32(1))
    result = namekeep.compare("a.onnx", "b.onnx", inputs=[{"x": 1.35 * s["x"]} for s in SAMPLES])
    assert (result.verdict, "too few samples" in result.why) == ("inconclusive", True)


def test_a_rounding_for_each_reader_is_no_fault():
    text = """g (float[1,8,16] x) => (float[1,8,16] y) {
        m = MatMul(x, w)  r = Relu(m)  n = MatMul(r, v)  y = Add(n, r) }"""
    onnx.save(parsed(text, w=(16, 16), v=(16, 16)), "a.onnx")
    tools.static(extra_options={"DedicatedQDQPair": True})("a.onnx", "b.onnx", SAMPLES)
    assert namekeep.compare("a.onnx", "b.onnx", inputs=SAMPLES).verdict == "agree"


def test_what_the_inputs_did_not_reach_is_no_agreement():
    text = """g (float[1,8] x, bool flag) => (float[1,8] y) { y = If(flag) <
        then_branch = t () => (float[1,8] o) { o = MatMul(x, w) },
        else_branch = e () => (float[1,8] r) { r = Relu(x) }> }"""
    models = [parsed(text, w=sign * np.eye(8, dtype="f")) for sign in (1, -1)]
    assert namekeep.compare(*models, inputs={"flag": False}).verdict == "inconclusive"
    counted = (
        "g (float[1,8] x, int64[1] n) => (float[1,8] y) { f = Cast<to = 1>(n)  y = Mul(x, f) }"
    )
    uncounted = parsed(ROW + "{ y = Identity(x) }")
    assert namekeep.compare(parsed(counted), uncounted).verdict == "inconclusive"


def test_two_roundings_that_are_merged_are_a_fault():
    head = """g (float[16] x) => (float[16] y)
        <float coarse = {0.5}, float fine = {0.02}, int8 z = {0}> { n = Neg(x)"""
    tail = "q2 = QuantizeLinear(d, fine, z)  d2 = DequantizeLinear(q2, fine, z)  y = Exp(d2) }"
    both = f"{head} q = QuantizeLinear(n, coarse, z)  d = DequantizeLinear(q, coarse, z) {tail}"
    merged = f"{head} {tail.replace('(d,', '(n,')}"
    result = namekeep.compare(parsed(both), parsed(merged), inputs=(np.linspace(-2.2, 2.2, 16),))
    assert result.first_divergence == "q2"


def test_every_output_of_both_models_is_judged():
    plain = parsed(ROW + "{ y = MatMul(x, w) }", w=(8, 8))
    body = "{ t = MatMul(x, w)  p = Softmax(t) }"
    further = parsed("g (float[1,8] x) => (float[1,8] p)" + body, w=(8, 8))
    assert namekeep.compare(plain, further).first_divergence == "y"
    more = parsed("g (float[1,8] x) => (float[1,8] t, float[1,8] p)" + body, w=(8, 8))
    result = namekeep.compare(plain, more)
    assert (result.verdict, 'the output "p"' in result.why) == ("inconclusive", True)


def test_large_operands_excuse_no_error():
    body = ROW + "{ t = Mul(x, k)  y = Div(t, j) }"
    models = (parsed(body, k=np.float32(1e7), j=np.float32(j)) for j in (1e7, -1e7))
    assert namekeep.compare(*models).first_divergence == "y"


def test_a_mask_excuses_nothing_at_an_output():
    plain = parsed(ROW + "{ y = Add(x, k) }", k=np.float32(-100000))
    body = "{ h = Cast<to = 10>(x)  s = Add(h, k)  y = Cast<to = 1>(s) }"
    assert namekeep.compare(plain, parsed(ROW + body, k=np.float16(-np.inf))).verdict == "differ"


@pytest.mark.parametrize(("last", "divergence"), [("Tanh", None), ("Log", "y")])
def test_an_overflow_is_a_fault_if_it_lasts(last, divergence):
    onnx.save(parsed(ROW + f"{{ t = Mul(x, x)  y = {last}(t) }}"), "a.onnx")
    tools.float16("a.onnx", "b.onnx", None)
    result = namekeep.compare("a.onnx", "b.onnx", inputs=(np.full((1, 8), 300),))
    assert result.first_divergence == divergence
    assert ('"t" overflows float16' in result.why) == bool(divergence)


def test_a_branch_that_fails_is_not_passed_over():
    text = """g (float[1,4] x, bool flag) => (float[1,4] y) { y = If(flag) <
        then_branch = t () => (float[?,?] o) { o = Reshape(x, s) },
        else_branch = e () => (float[1,4] r) { r = Relu(x) }> }"""
    models = [parsed(text, s=np.array([rows, -1])) for rows in (1, 3)]
    for seed in range(3):
        with pytest.raises(namekeep.Error, match="cannot run a model at the If"):
            namekeep.compare(*models, seed=seed)


def test_a_model_that_loads_only_when_repaired_is_inconclusive():
    model = parsed(ROW + "{ t = Neg(x)  y = Exp(t) }")
    broken = parsed(ROW + "{ t = Neg(x)  y = Exp(t) }")
    broken.graph.node[1].name = broken.graph.node[0].name
    Path("broken.onnx").write_bytes(broken.SerializeToString())
    result = namekeep.compare(model, "broken.onnx")
    assert (result.verdict, "does not load broken.onnx" in result.why) == ("inconclusive", True)


def test_an_output_that_is_empty_shows_nothing():
    model = parsed("g (float[4] x) => (int64[1,n] y) { z = Sub(x, x)  y = NonZero(z) }")
    assert namekeep.compare(model, model).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("kind", "top"), [(onnx.TensorProto.INT4, 7), (onnx.TensorProto.FLOAT8E4M3FN, 448)]
)
def test_narrow_activations_are_rounding(kind, top):
    head = "g (float[64] x) => (float[64] y)"
    body = "{ t = Tanh(x)  q = QuantizeLinear(t, s, z)  y = DequantizeLinear(q, s, z) }"
    narrow = parsed(head + body, 21, s=np.float32(1 / top))
    narrow.graph.initializer.append(helper.make_tensor("z", kind, [], [0]))
    result = namekeep.compare(
        parsed(head + "{ y = Tanh(x) }"), narrow, inputs=(np.linspace(-2, 2, 64),)
    )
    assert (result.verdict, 20 < result.snr_db < 40) == ("agree", True)


def test_the_worst_layers_are_a_list_that_the_quantiser_takes():
    uneven = np.random.default_rng(1).standard_normal((16, 16)).astype("f")
    uneven[0, 0] = 60
    twins(tool="dynamic", w1=(16, 16), w2=uneven, w3=np.eye(16, dtype="f"))
    np.savez("in.npz", x=np.stack([each["x"] for each in SAMPLES]))
    words = "compare a.onnx b.onnx --inputs in.npz --rank 1 --rank-out worst.json"
    command = [sys.executable, "-m", "namekeep", *words.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert 'MatMul "n"' in done.stdout.splitlines()[1]
    worst = json.loads(Path("worst.json").read_text())
    quantization.quantize_dynamic("a.onnx", "c.onnx", nodes_to_exclude=worst)
    rows = namekeep.compare("a.onnx", "c.onnx", inputs="in.npz").tensors
    assert (worst, [row.name for row in rows if row.quantized]) == (["/n/MatMul"], ["m", "y"])


def status_of_listing(path):
    command = [sys.executable, "-m", "namekeep", "compare", "a.onnx", "b.onnx", "--rank-out", path]
    return subprocess.run(command, capture_output=True, check=False).returncode


def test_the_list_replaces_no_other_file_and_follows_no_link_to_another_folder():
    twins(tool="dynamic")
    Path("config.json").write_text('{"a": "configuration"}')
    Path("blobs").mkdir()
    Path("link.json").symlink_to("blobs/missing")
    assert [status_of_listing(path) for path in ("config.json", "link.json")] == [2, 2]
    assert Path("config.json").read_text() == '{"a": "configuration"}'
    assert not Path("blobs/missing").exists()


def test_the_list_is_no_more_open_than_the_model():
    twins(tool="dynamic")
    Path("a.onnx").chmod(0o600)
    Path("worst.json").write_text("[]")
    Path("worst.json").chmod(0o644)
    assert status_of_listing("worst.json") == 0
    assert json.loads(Path("worst.json").read_text())
    assert Path("worst.json").stat().st_mode & 0o777 == 0o600


def test_the_whole_figures_are_those_of_the_runtime():
    twins()
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    sessions = (onnxruntime.InferenceSession(path, options) for path in ("a.onnx", "b.onnx"))
    ours, theirs = (np.array([s.run(None, each)[0] for each in SAMPLES]) for s in sessions)
    expected = 10 * np.log10(np.square(ours).sum() / np.square(ours - theirs).sum())
    assert namekeep.compare("a.onnx", "b.onnx", inputs=SAMPLES).snr_db == pytest.approx(expected)
