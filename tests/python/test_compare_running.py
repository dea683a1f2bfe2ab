"""The models and the inputs that `compare` can run."""

import copy
from pathlib import Path

import namekeep
import numpy as np
import onnx
import pytest
from ai_edge_litert import schema_py_generated as schema
from lowering import graphs, structure_cases
from samples import in_fresh_python, parsed

ROW = "g (float[1,8] x) => (float[1,8] y)"


def test_both_models_get_the_same_noise():
    seeded = parsed(ROW + "{ n = RandomNormalLike<seed = 1.0>(x)  y = Add(x, n) }")
    for attributes, verdict in ("", "agree"), ("<scale = 2.0>", "differ"):
        other = parsed(ROW + f"{{ n = RandomNormalLike{attributes}(x)  y = Add(x, n) }}")
        assert namekeep.compare(seeded, other).verdict == verdict


def test_a_dropout_that_trains_drops_the_same_in_both_models():
    text = ROW + "{ y = Dropout(x, ratio, trains) }"
    half, tenth = (parsed(text, ratio=np.float32(n), trains=np.array(True)) for n in (0.5, 0.1))
    assert [namekeep.compare(half, each).verdict for each in (half, tenth)] == ["agree", "differ"]


def test_noise_follows_its_operator_when_the_order_changes():
    draws = "m = RandomNormalLike(x)", "t = Neg(x)  n = RandomNormalLike(t)"
    models = (
        parsed(f"{ROW} {{ {' '.join(each)}  y = Sub(m, n) }}") for each in (draws, draws[::-1])
    )
    assert namekeep.compare(*models).verdict == "agree"


@pytest.mark.parametrize("length", ["total", '"old + seq"'])
def test_a_mask_fits_the_past_and_the_tokens(length):
    model = parsed(f"""g (float[1,seq] x, float[1,old] past, float[1,{length}] keep)
        => (float[2,?] y) {{ all = Concat<axis = 1>(past, x)  y = Concat<axis = 0>(all, keep) }}""")
    result = namekeep.compare(model, model, sizes={"seq": 3})
    assert (result.verdict, result.tensors[-1].shape) == ("agree", (2, 19))


def test_indices_stay_within_their_table():
    model = parsed(
        """g (int64[200] i, float[9,3] table) => (float[9,1,200] y) <int64[1] first = {0}>
        { j = Unsqueeze(i, first)  y = Gather<axis = 1>(table, j) }"""
    )
    clipped = copy.deepcopy(model)
    clipped.graph.node.insert(0, onnx.helper.make_node("Sign", ["i"], ["small"]))
    clipped.graph.node[1].input[0] = "small"
    assert namekeep.compare(model, model).verdict == "agree"
    assert namekeep.compare(model, clipped).verdict == "differ"


def test_inputs_may_be_many_samples():
    first, second = (parsed(f"{ROW} {{ y = {op}(x) }}") for op in ("Relu", "Abs"))
    rows = np.ones((5, 8), "f")
    np.savez("positive.npz", x=rows)
    rows[4] = -1
    assert namekeep.compare(first, second, inputs="positive.npz").summary.endswith("5 samples")
    for inputs in (
        {"x": rows},
        {"x": rows[:, None]},
        [(row[None],) for row in rows],
        iter(["positive.npz", {"x": rows[4:]}]),
    ):
        assert namekeep.compare(first, second, inputs=inputs).first_divergence == "y"


def test_bfloat16_runs_though_onnxruntime_has_no_kernel():
    plain = parsed(ROW + "{ t = Mul(x, x)  y = Exp(t) }")
    body = "{ t = Mul(x, x)  e = Exp(t)  y = Cast<to = 1>(e) }"
    narrow = parsed("g (bfloat16[1,8] x) => (float[1,8] y)" + body)
    assert 35 < namekeep.compare(plain, narrow).snr_db < 70
    assert namekeep.compare(narrow, narrow).verdict == "agree"


def test_sequences_and_strings_are_compared_too():
    head = "g (float[4] x) => (seq(float[?]) y, string[4] text)"
    models = [
        parsed(f"{head} {{ t = {op}(x)  y = SequenceConstruct(x, t)  text = Cast<to = 8>(t) }}")
        for op in ("Neg", "Abs")
    ]
    assert namekeep.compare(models[0], models[0]).verdict == "agree"
    rows = namekeep.compare(*models).tensors
    assert [row.name for row in rows if row.max_error] == ["t", "y", "text"]


def test_the_items_of_a_sequence_keep_their_shapes():
    text = "g (float[8] x) => (seq(float[?]) y) { y = SplitToSequence(x, lengths) }"
    models = (parsed(text, lengths=np.array(each)) for each in ([2, 6], [4, 4]))
    assert "an item is of shape [2] in one model" in namekeep.compare(*models).why


def test_the_labels_of_a_classifier_are_compared():
    def classifier(labels):
        body = f"y = ai.onnx.ml.ZipMap<classlabels_int64s = {labels}>(x)"
        model = parsed(f"g (float[1,2] x) => (seq(map(int64, float)) y) {{ {body} }}")
        model.opset_import.add(domain="ai.onnx.ml", version=3)
        return model

    assert namekeep.compare(classifier([0, 1]), classifier([0, 1])).agrees
    assert "a map of [1, 2]" in namekeep.compare(classifier([0, 1]), classifier([1, 2])).why


def test_external_data_behind_the_links_of_a_hub_cache():
    for revision, factor in ("a", 1), ("b", 2):
        model = parsed(ROW + "{ y = MatMul(x, w) }", w=np.full((8, 8), factor, "f"))
        onnx.save(model, "m.onnx", save_as_external_data=True, location="m.data", size_threshold=0)
        Path(f"snapshots/{revision}").mkdir(parents=True)
        Path("blobs").mkdir(exist_ok=True)
        for name in "m.onnx", "m.data":
            Path(name).rename(f"blobs/{revision}{name}")
            Path(f"snapshots/{revision}/{name}").symlink_to(f"../../blobs/{revision}{name}")
    assert namekeep.compare("snapshots/a/m.onnx", "snapshots/a/m.onnx").verdict == "agree"
    assert '"w" is 2 times' in namekeep.compare("snapshots/a/m.onnx", "snapshots/b/m.onnx").why


def test_memory_follows_the_largest_layer_of_a_model_over_2_gib():
    count, size = 36, 4096
    nodes = " ".join(f"t{i + 1} = MatMul(t{i}, w{i})" for i in range(count))
    model = parsed(f"g (float[1,{size}] t0) => (float[1,{size}] t{count}) {{ {nodes} }}")
    length = 4 * size * size
    with Path("w.data").open("wb") as sparse:
        sparse.truncate(count * length)
        for i in range(count):
            sparse.seek(i * length)
            sparse.write(np.float32(1).tobytes())
            weight = model.graph.initializer.add(name=f"w{i}", dims=[size, size], data_type=1)
            weight.data_location = weight.EXTERNAL
            for key, value in {
                "location": "w.data",
                "offset": i * length,
                "length": length,
            }.items():
                weight.external_data.add(key=key, value=str(value))
    onnx.save(model, "large.onnx")
    printed = in_fresh_python("""
        import resource, namekeep
        print(namekeep.compare("large.onnx", "large.onnx").verdict)
        print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10)""")
    verdict, mebibytes = printed.split()
    assert (verdict, int(mebibytes) < 1024) == ("agree", True)


def test_blocks_of_int4_run_in_the_delegate():
    codes = np.random.default_rng(0).integers(-8, 8, (16, 64)).astype(np.int8)
    scales = np.linspace(0.1, 0.4, 32, dtype=np.float16).reshape(16, 2)

    def product(factor):
        graph = graphs.Graph()
        nibbles = codes.ravel().view(np.uint8) & 15
        blocks = schema.BlockwiseQuantizationT(graph.constant(scales * factor), -1, 32)
        scaling = schema.QuantizationParametersT(
            detailsType=schema.QuantizationDetails.BlockwiseQuantization, details=blocks
        )
        stored = graph.buffer(nibbles[::2] | nibbles[1::2] << 4)
        weight = graph.tensor("int4", shape=codes.shape, buffer=stored, quantization=scaling)
        graph.add("FULLY_CONNECTED", [(2, 64), weight, None], "FullyConnected")
        return graph.packed()

    reals = (codes * scales.astype("f").repeat(32, 1)).T.copy()
    plain = parsed("g (float[2,64] x) => (float[2,16] y) { y = MatMul(x, w) }", w=reals)
    assert namekeep.compare(plain, product(1)).verdict == "agree"
    assert '"w" is 1.05 times' in namekeep.compare(plain, product(1.05)).why


def with_signatures(second_op):
    main = graphs.Graph()
    other = graphs.Graph(parent=main)
    main.model.signatureDefs = []
    for key, graph, op in ("first", main, "NEG"), ("second", other, second_op):
        graph.add(op, [(3,)])
        ends = ([schema.TensorMapT(name, index)] for index, name in enumerate("xy"))
        main.model.signatureDefs.append(schema.SignatureDefT(*ends, key, graph.number))
    return main.packed()


def test_every_signature_is_compared():
    first, second = with_signatures("EXP"), with_signatures("ABS")
    rows = namekeep.compare(first, second).tensors
    assert [(row.signature, row.agrees) for row in rows] == [("first", True), ("second", False)]
    assert namekeep.compare(first, second, signature="first").verdict == "agree"
    with pytest.raises(namekeep.Error, match=r"no signature \"third\"; it has \['first', 'second'"):
        namekeep.compare(first, second, signature="third")


def test_one_graph_stands_for_the_signature_that_is_chosen():
    other = parsed("g (float[3] p) => (float[3] q) { q = Neg(p) }")
    assert namekeep.compare(with_signatures("EXP"), other).verdict == "inconclusive"
    assert namekeep.compare(with_signatures("EXP"), other, signature="first").verdict == "agree"
    assert namekeep.compare(with_signatures("EXP"), other, signature="second").verdict == "differ"


def test_a_fault_that_shows_only_in_later_steps_is_found():
    def summing(op):
        graph = graphs.Graph()
        variable = structure_cases.handle(graph)
        start = graphs.Graph(parent=graph)
        start.add("ASSIGN_VARIABLE", [structure_cases.handle(start), np.zeros(3, "f")], dtype=[])
        start.graph.outputs = []
        graph.add("CALL_ONCE", [], "CallOnce", [], initSubgraphIndex=start.number)
        total = graph.add("ADD", [structure_cases.read(graph, variable), (3,)], "Add")
        graph.add("ASSIGN_VARIABLE", [variable, graph.add(op, [total])], dtype=[])
        graph.graph.outputs = [total]
        return graph.packed()

    assert namekeep.compare(summing("NEG"), summing("NEG")).summary.endswith("4 samples")
    result = namekeep.compare(summing("NEG"), summing("ABS"))
    assert (result.verdict, result.snr_db < 20) == ("differ", True)
