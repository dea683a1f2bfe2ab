"""Nothing here may crash the interpreter, hang it, or give a wrong file."""

import copy
import gc
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import namekeep
import onnx
import pytest
from samples import chain, in_fresh_python, node_names, sound, with_external_data


def test_a_file_may_shrink_after_loading():
    onnx.save(chain(2000), "model.onnx")
    model = namekeep.load("model.onnx")
    os.truncate("model.onnx", 0)
    model.fix()
    model.save("out.onnx", map_out="map.json")
    assert onnx.load("out.onnx").graph.node[-1].name == "n_1999"
    with pytest.raises(namekeep.Error, match="has changed since it was read"):
        model.save("model.onnx")
    assert Path("model.onnx").read_bytes() == b""


def test_external_data_that_shrinks_is_reported():
    model = namekeep.load(with_external_data("big.onnx"))
    assert model.diff(sound()).verdict == "identical"
    os.truncate("w.data", 0)
    with pytest.warns(namekeep.ModelWarning, match="has shrunk"):
        assert model.diff(sound()).verdict == "inconclusive"
    assert [each.severity for each in model.check()] == ["error"]
    with pytest.raises(namekeep.Error):
        model.to_onnx()


def test_saving_leaves_the_signals_as_they_were():
    model = namekeep.load(with_external_data("big.onnx"))
    model.anonymize()
    model.save("out.onnx", map_out="map.json")
    assert signal.pthread_sigmask(signal.SIG_BLOCK, []) == set()


def test_the_working_folder_may_change_after_loading(folder):
    Path("other").mkdir()
    onnx.save(chain(3), "other/model.onnx")
    models = namekeep.load_all(["model.onnx"])
    models.rename(prefix="p")
    os.chdir("other")
    models.save(in_place=True)
    assert onnx.load("model.onnx") == chain(3)
    assert onnx.load(folder / "model.onnx").graph.output[0].name == "py"


def test_external_data_is_found_where_it_was_at_loading():
    model = namekeep.load(with_external_data("big.onnx"))
    Path("other").mkdir()
    os.chdir("other")
    model.save("big.onnx")
    assert namekeep.diff("big.onnx", sound()).verdict == "identical"


def test_the_source_buffer_may_change():
    data = bytearray(sound().SerializeToString())
    model = namekeep.load(data)
    data.clear()
    assert model.to_onnx() == sound()


@pytest.mark.parametrize(
    "afterwards",
    [lambda m: None, lambda m: m.anonymize(), lambda m: m.save("o.onnx", map_out="o.json")],
)
def test_results_outlive_their_model_and_its_later_edits(afterwards):
    model = namekeep.load(chain(100))
    report, name_map = model.fix(), model.name_map()
    afterwards(model)
    del model
    gc.collect()
    expected = [f"n_{i}" for i in range(1, 100)]
    assert [each.new for each in report.renames] == expected
    assert report.renames[-1].detail == 'node 99 (Neg "n_99")'
    assert [each.new for each in name_map.renames] == expected


def test_threads_take_turns_on_one_model_and_on_two():
    models = namekeep.load(chain(500)), namekeep.load(chain(500))

    def work(index):
        ours, theirs = models[index % 2], models[1 - index % 2]
        ours.fix()
        report = ours.rename(prefix="p", kind="node")
        assert ours.diff(theirs).verdict in ("identical", "names-only")
        assert len({each.new for each in report.renames}) == 500

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(40)))
    assert node_names(models[0])[0] == node_names(models[1])[0] == "p" * 20 + "n"


def test_the_gil_is_free_during_native_work():
    # The load cannot end until this thread, which needs the GIL, has written the pipe.
    code = """
        import os, pathlib, threading, namekeep
        os.mkfifo("pipe")
        reader = threading.Thread(target=lambda: print(namekeep.load("pipe").format))
        reader.start()
        pathlib.Path("pipe").write_bytes(pathlib.Path("model.onnx").read_bytes())
    """
    assert in_fresh_python(code) == "onnx\n"


@pytest.mark.parametrize("work", ["model.check()", "model.names()", "model.rename(str)"])
def test_the_interpreter_may_exit_while_a_daemon_thread_works(work):
    onnx.save(chain(2000), "model.onnx")
    code = f"""
        import threading, time, namekeep
        def work():
            model = namekeep.load("model.onnx")
            while True:
                {work}
        for _ in range(3):
            threading.Thread(target=work, daemon=True).start()
        time.sleep(0.2)
        print("done")
    """
    assert in_fresh_python(code) == "done\n"


def test_a_callback_cannot_use_its_model():
    model = namekeep.load(sound())
    for use in model.fix, model.names, lambda: namekeep.load(sound()).diff(model):
        with pytest.raises(namekeep.Error, match="cannot be used by a function"):
            model.rename(lambda name, use=use: use())
    assert model.to_onnx() == sound()


def test_an_exception_halfway_spoils_the_model():
    stems = iter(["first"])
    model = namekeep.load(chain(5))
    with pytest.raises(ZeroDivisionError):
        model.fix(name_generator=lambda request: next(stems, None) or 1 / 0)
    with pytest.raises(namekeep.Error, match="load the model again"):
        model.save("out.onnx")


@pytest.mark.parametrize(
    "call",
    [
        lambda m: namekeep.load(3),
        lambda m: namekeep.load(sound().graph),
        lambda m: namekeep.Model("model.onnx"),
        lambda m: m.rename([("y", "z")]),
        lambda m: m.rename({"y": 1}),
        lambda m: m.rename(inputs="x"),
        lambda m: m.rename(prefix=True),
        lambda m: m.rename(map={"y": "z"}),
        lambda m: m.fix(name_generator="x"),
        lambda m: m.save(None),
        lambda m: m.rename(inputs={"x"}),
        lambda m: m.rename(regex="x"),
        lambda m: m.legalize(max_length=1.5),
        lambda m: m.run("fix", keep_unamed=True),
        lambda m: namekeep.load("model.onnx", init_net=b"net"),
        copy.copy,
    ],
)
def test_a_wrong_type_is_a_type_error(call):
    with pytest.raises(TypeError):
        call(namekeep.load(sound()))


def test_a_cut_model_is_refused():
    data = sound().SerializeToString()
    with pytest.raises(namekeep.Error, match="byte"):
        namekeep.load(data[: len(data) // 2])
