"""Usage: interface_conformance.py NAMEKEEP. Start it through ./run.

Holds each edit of an interface against its consumer, such as onnxruntime, LiteRT or onnx.compose.
"""

import json
import os
import pathlib
import subprocess
import sys
import tempfile

import numpy as np
import onnx
import onnx.compose
import onnx.parser
import onnxruntime
import onnxruntime_genai
import tflite_models
import yaml
from ai_edge_litert.interpreter import Interpreter
from google.protobuf import text_format
from numpy.testing import assert_array_equal, assert_equal, assert_raises
from tritonclient.grpc import model_config_pb2

NAMEKEEP = sys.argv[1]
A, B = np.float32([[1, 2]]), np.float32([[10, 30]])
PAIR = """pair (float[1,2] a, float[1,2] b) => (float[1,2] sum, float[1,2] difference)
<float[1,2] t> { t = Add(a, b)  sum = Identity(t)  difference = Sub(a, b) }"""


def namekeep(words):
    subprocess.run([NAMEKEEP, *words.split()], check=True, capture_output=True)


def save(path, text):
    head = '<ir_version: 10, opset_import: ["" : 18, "local" : 1]>'
    onnx.save(onnx.parser.parse_model(head + text), path)


def run(path, *inputs):
    """Feeds by position. Returns pairs of a name and a list."""
    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path)
    feeds = dict(zip((each.name for each in session.get_inputs()), inputs, strict=True))
    results = zip(session.get_outputs(), session.run(None, feeds), strict=True)
    return [(each.name, data.tolist()) for each, data in results]


def two_results(signatures=True, shape=(1, 2)):
    """Stores a + b and a * b the other way round from its signature, as converters do."""
    model, made = tflite_models.if_model(), tflite_models.made
    names = "serving_default_a:0", "serving_default_b:0", "call:1", "call:0"
    operators = [
        tflite_models.operator(code, [0, 1], [result])
        for code, result in ((tflite_models.OPS.ADD, 3), (tflite_models.OPS.MUL, 2))
    ]
    tensors = [tflite_models.tensor(name, shape) for name in names]
    fields = {"inputs": [1, 0], "outputs": [2, 3], "operators": operators, "tensors": tensors}
    model.subgraphs = [made(type(model.subgraphs[0]), **fields)]
    ends = {"a": 0, "b": 1}, {"sum": 3, "difference": 2}
    model.signatureDefs = [tflite_models.signature("serve", 0, *ends)] if signatures else None
    pathlib.Path("m.tflite").write_bytes(tflite_models.packed(model))


def ends_of(path):
    interpreter = Interpreter(path)
    details = interpreter.get_input_details() + interpreter.get_output_details()
    return [each["name"] for each in details]


def check_order_in_onnxruntime():
    save("m.onnx", PAIR)
    namekeep("interface m.onnx --order-inputs b --order-outputs difference -o out.onnx")
    assert_equal(run("out.onnx", B, A), [("difference", [[-9, -28]]), ("sum", [[11, 32]])])


def check_order_from_another_format_in_litert():
    save("m.onnx", PAIR)
    two_results()
    namekeep("interface m.tflite --order-from m.onnx -o out.tflite")
    wanted = ["serving_default_a:0", "serving_default_b:0", "call:0", "call:1"]
    assert_equal(ends_of("out.tflite"), wanted)
    results = Interpreter("out.tflite").get_signature_runner("serve")(a=A, b=B)
    assert_equal(results, {"sum": A + B, "difference": A * B})


def check_axes_in_onnxruntime():
    save("m.onnx", PAIR)
    namekeep("interface m.onnx --axis a 0 n --axis b 0 n --propagate -o out.onnx")
    batch = np.tile(A, (3, 1))
    assert_equal(run("out.onnx", batch, batch)[0], ("sum", [[2, 4]] * 3))
    namekeep("interface out.onnx --axis a 0 3 --axis b 0 3 --propagate -o fixed.onnx")
    assert_equal(onnxruntime.InferenceSession("fixed.onnx").get_outputs()[0].shape, [3, 2])


def check_axes_in_litert():
    two_results()
    namekeep("interface m.tflite --axis a 0 ? --axis b 0 ? -o out.tflite")
    interpreter = Interpreter("out.tflite")
    for each in interpreter.get_input_details():
        interpreter.resize_tensor_input(each["index"], [3, 2], strict=True)
    interpreter.allocate_tensors()
    assert_array_equal(interpreter.get_output_details()[0]["shape"], [3, 2])


def check_an_added_signature_in_litert():
    two_results(signatures=False)
    namekeep("interface m.tflite --add-signature run -o out.tflite")
    runner = Interpreter("out.tflite").get_signature_runner("run")
    results = runner(**{"serving_default_a:0": A, "serving_default_b:0": B})
    assert_equal(results, {"call:0": A + B, "call:1": A * B})


def check_a_cut_of_scalars_in_litert():
    two_results(shape=())
    namekeep("cut m.tflite --output sum -o out.tflite")
    runner = Interpreter("out.tflite").get_signature_runner("serve")
    assert_equal(runner(a=np.array(2, "f"), b=np.array(3, "f")), {"sum": 5})


def check_slots_in_onnxruntime():
    save("m.onnx", "g (float[1,2] x) => (float[1,2] x, float[1,2] y, float[1,2] y) { y = Neg(x) }")
    namekeep("rename m.onnx --set-output 0=copy --set-output 2=again -o out.onnx")
    assert_equal(run("out.onnx", A), [("copy", [[1, 2]]), ("y", [[-1, -2]]), ("again", [[-1, -2]])])
    assert_equal(onnx.load("out.onnx").graph.input[0].name, "x")


def check_merging_with_onnx_compose():
    """Both models have an input "x", a result "t" and a function "F", each with its own body."""
    for path, op in ("first.onnx", "Neg"), ("second.onnx", "Abs"):
        save(
            path,
            "g (float[1,2] x) => (float[1,2] y) { [n] t = local.F(x)  y = Add(t, t) }"
            f'<domain: "local", opset_import: ["" : 18]> F (p) => (q) {{ q = {op}(p) }}',
        )
    kinds = "--kind value --kind node --kind function"
    namekeep(f"rename first.onnx --prefix first_ {kinds} -o out.onnx")
    models = onnx.load("out.onnx"), onnx.load("second.onnx")
    onnx.save(onnx.compose.merge_models(*models, io_map=[("first_y", "x")]), "merged.onnx")
    assert_equal(run("merged.onnx", A), [("y", [[4, 8]])])


def check_several_models_still_feed_each_other():
    save("encoder.onnx", 'g (float[1,2] x) => (float[1,2] "h.0") { "h.0" = Neg(x) }')
    save("decoder.onnx", 'g (float[1,2] "h.0") => (float[1,2] h_0) { h_0 = Abs("h.0") }')
    namekeep("legalize encoder.onnx decoder.onnx --profile c -o legal")
    [(name, state)] = run("legal/encoder.onnx", A)
    decoder = onnxruntime.InferenceSession("legal/decoder.onnx")
    assert_equal(decoder.run(["h_0"], {name: np.float32(state)}), [A])


def save_counting_decoder():
    """Its next token is the sum of all so far, which it takes from its cache, modulo 16."""
    past = [f"past_key_values.{layer}.{part}" for layer in (0, 1) for part in ("key", "value")]
    present = [name.replace("past_key_values", "present") for name in past]
    inputs = "".join(f', float[B,1,P,1] "{name}"' for name in past)
    outputs = "".join(f', float[B,1,T,1] "{name}"' for name in present)
    caches = "".join(
        f'"{new}" = Concat<axis=2>("{old}", step) ' for old, new in zip(past, present, strict=True)
    )
    save(
        "model.onnx",
        f"""g (int64[B,S] input_ids {inputs}) => (float[B,S,16] logits {outputs})
        <int64[2] axes = {{1, 3}}, int64 depth = {{16}}, float[2] levels = {{0, 1}}> {{
          reals = Cast<to=1>(input_ids)  step = Unsqueeze(reals, axes)  {caches}
          sum = ReduceSum<keepdims=0>("present.1.value")  whole = Cast<to=7>(sum)
          token = Mod(whole, depth)  shape = Shape(input_ids)  tokens = Expand(token, shape)
          logits = OneHot(tokens, depth, levels) }}""",
    )
    sizes = "head_size", "hidden_size", "num_attention_heads", "num_key_value_heads"
    decoder = dict.fromkeys(sizes, 1) | {
        "filename": "model.onnx",
        "num_hidden_layers": 2,
        "inputs": {
            "input_ids": "input_ids",
            "past_key_names": "past_key_values.%d.key",
            "past_value_names": "past_key_values.%d.value",
        },
        "outputs": {
            "logits": "logits",
            "present_key_names": "present.%d.key",
            "present_value_names": "present.%d.value",
        },
    }
    model = {"type": "llama", "vocab_size": 16, "context_length": 6, "eos_token_id": 15}
    config = {"model": model | {"decoder": decoder}, "search": {"max_length": 6}}
    pathlib.Path("genai_config.json").write_text(json.dumps(config, indent=4))


def generated():
    model = onnxruntime_genai.Model(".")
    generator = onnxruntime_genai.Generator(model, onnxruntime_genai.GeneratorParams(model))
    generator.append_tokens([1, 2])
    for _ in range(3):
        generator.generate_next_token()
    return generator.get_sequence(0).tolist()


def check_a_remapped_configuration_in_genai():
    save_counting_decoder()
    assert_equal(generated(), [1, 2, 3, 6, 12])
    namekeep(
        r"rename model.onnx --regex (.*)\.(\d)\.(.*) \3_\2_\1 --set input_ids=ids"
        " --set logits=scores -o model.onnx --map-out map.json"
    )
    assert_raises(RuntimeError, generated)
    namekeep("remap genai_config.json --map map.json --strict -o genai_config.json")
    assert_equal(generated(), [1, 2, 3, 6, 12])


def check_a_configuration_that_relies_on_defaults_in_genai():
    save_counting_decoder()
    path = pathlib.Path("genai_config.json")
    config = json.loads(path.read_text())
    del config["model"]["decoder"]["inputs"], config["model"]["decoder"]["outputs"]
    path.write_text(json.dumps(config))
    assert_equal(generated(), [1, 2, 3, 6, 12])
    check = "check model.onnx --side-file genai_config.json"
    namekeep(check)
    namekeep("rename model.onnx --prefix p. --in-place --map-out map.json")
    remap = "remap genai_config.json --map map.json --in-place"
    assert_raises(RuntimeError, generated)
    assert_raises(subprocess.CalledProcessError, namekeep, check)
    assert_raises(subprocess.CalledProcessError, namekeep, remap)
    namekeep(f"{remap} --carry decoder")
    namekeep(check)
    assert_equal(generated(), [1, 2, 3, 6, 12])


def check_any_new_name_in_yaml():
    marks = [*map(chr, range(1, 0xA1)), *"\u2028\u2029\ufeff\ufffe\uffff\U0001f600"]
    names = [form.format(mark) for mark in marks for form in ("{}", "a{}b", "a {}", "{} b")]
    names += ["null", "No", "1_000", "0o7", "1:30", "2001-01-01", ".inf", "<<"]
    names = list(dict.fromkeys(names))
    old = [f"old{i}" for i in range(len(names))]
    pathlib.Path("map.json").write_text(json.dumps(dict(zip(old, names, strict=True))))
    for quote in "", "'", '"':
        spelled = [quote + name + quote for name in old]
        for text in f"skip: [{', '.join(spelled)}]", "\n- ".join(["skip:", *spelled]):
            pathlib.Path("recipe.yaml").write_text(text)
            namekeep("remap recipe.yaml --key skip --map map.json --in-place")
            assert_equal(yaml.safe_load(pathlib.Path("recipe.yaml").read_bytes())["skip"], names)


def check_a_remapped_configuration_under_the_schema_of_triton():
    text = """name: "a" platform: "onnxruntime_onnx" version_policy { all {} }
    input [{ name: "%(a)s" data_type: TYPE_FP32 dims: [ -1, 2 ] }]  # name: "a"
    output < name: '%(sum)s' label_filename: "sum" >
    batch_input { kind: BATCH_ELEMENT_COUNT target_name: "%(b)s" source_input: ["%(a)s"] }
    batch_output { target_name: "%(sum)s" source_input: "%(a)s" }
    sequence_batching { control_input { name: "%(b)s" }
      state { input_name: "%(b)s" output_name: "%(sum)s" initial_state { name: "b" } } }
    model_warmup { name: "a" inputs { key: "%(a)s" value { zero_data: true } } }
    optimization { cuda { graph_spec { input { key: "%(a)s" value { dim: 2 } }
      graph_lower_bound { input { key: "%(a)s" value { dim: 1 } } } } } }"""
    names = {"a": 'say "a"', "b": "größe", "sum": "it's\\"}
    pathlib.Path("map.json").write_text(json.dumps(names))
    pathlib.Path("config.pbtxt").write_text(text % {name: name for name in names})
    namekeep("remap config.pbtxt --map map.json --strict --leave * -o new.pbtxt")
    spelled = {"a": r"say \"a\"", "b": "größe", "sum": r"it\'s\\"}
    remapped, expected = (
        text_format.Parse(each, model_config_pb2.ModelConfig())
        for each in (pathlib.Path("new.pbtxt").read_text("utf-8"), text % spelled)
    )
    assert remapped == expected
    assert_equal(remapped.output[0].name, names["sum"])


def check_a_cut_of_10_gib_takes_little_memory():
    """The data file is a hole, and the part keeps one weight of the forty."""
    size, graph = 256 << 20, onnx.parser.parse_graph("g (float[1] t0) => (float[N] t40) {}")
    for i in range(40):
        graph.node.append(onnx.helper.make_node("Add", [f"t{i}", f"w{i}"], [f"t{i + 1}"]))
        weight = graph.initializer.add(name=f"w{i}", dims=[size // 4], data_type=1, data_location=1)
        for key, value in ("location", "big.data"), ("offset", i * size), ("length", size):
            weight.external_data.add(key=key, value=str(value))
    model = onnx.helper.make_model(graph, ir_version=10)
    model.opset_import[0].version = 18
    onnx.save(model, "big.onnx")
    with pathlib.Path("big.data").open("wb") as data:
        data.seek(20 * size)
        data.write(np.float32(5).tobytes())
        data.truncate(40 * size)
    # The limit is on private memory; the benchmarks give the resident size.
    cut = "cut big.onnx --input t20 --output t21 -o part.onnx"
    subprocess.run(["sh", "-c", f'ulimit -d {100 << 10} && "$0" {cut}', NAMEKEEP], check=True)
    assert_equal(pathlib.Path("part.onnx.data").stat().st_size, size)
    [result] = onnxruntime.InferenceSession("part.onnx").run(None, {"t20": np.ones(size // 4, "f")})
    assert_array_equal(result[:2], [6, 1])
    subprocess.run([NAMEKEEP, *cut.split()], check=True)
    other = cut.replace("t21", "t22").split()
    again = subprocess.run([NAMEKEEP, *other], check=False, capture_output=True, text=True)
    assert "other models may read this file" in again.stderr


def main():
    checks = [check for name, check in globals().items() if name.startswith("check_")]
    for check in checks:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            check()
        print("ok  ", check.__name__.removeprefix("check_").replace("_", " "), flush=True)
    print(f"Interfaces: {len(checks)} passed")


if __name__ == "__main__":
    main()
