"""Usage: diff_conformance.py NAMEKEEP CORPUS_DIR. Start it through ./run."""

import json
import pathlib
import re
import sys
import tempfile

import onnx
import trials
from ai_edge_litert import schema_py_generated as schema
from trials import call, unless


def onnx_edits(data):
    def edited(edit):
        model = onnx.load_from_string(data)
        return model.SerializeToString() if edit(model.graph) else None

    def weight(graph):
        for tensor in graph.initializer:
            if tensor.raw_data:
                tensor.raw_data = tensor.raw_data[:-1] + bytes([tensor.raw_data[-1] ^ 1])
            elif tensor.float_data:
                tensor.float_data[-1] = 1.5 if tensor.float_data[-1] != 1.5 else 2
            if tensor.raw_data or tensor.float_data:
                return True
        return False

    def attribute(graph):
        for each in (each for node in graph.node for each in node.attribute):
            if each.type == each.INT:
                each.i ^= 1
            elif each.ints:
                each.ints[0] ^= 1
            if each.type == each.INT or each.ints:
                return True
        return False

    def edge(graph):
        for node in reversed(graph.node):
            if node.input and graph.input and node.input[0] != graph.input[0].name:
                node.input[0] = graph.input[0].name
                return True
        return False

    def order(graph):
        nodes = list(reversed(graph.node))
        del graph.node[:]
        graph.node.extend(nodes)
        return True

    return {edit.__name__: edited(edit) for edit in (weight, attribute, edge, order)}


def tflite_edits(data):
    """In place, through the views that the schema's accessors give."""

    def edited(views):
        copy = bytearray(data)
        model = schema.Model.GetRootAs(copy)
        for view, change in views(model, model.Subgraphs(0)):
            if not isinstance(view, int) and len(view) and change(view[0]) != view[0]:
                view[0] = change(view[0])
                return bytes(copy)
        return None

    def weight(model, graph):
        for i in range(graph.TensorsLength()):
            if graph.Tensors(i).Buffer():
                yield model.Buffers(graph.Tensors(i).Buffer()).DataAsNumpy(), lambda byte: byte ^ 1

    def scale(_, graph):
        for i in range(graph.TensorsLength()):
            if quantisation := graph.Tensors(i).Quantization():
                yield quantisation.ScaleAsNumpy(), lambda number: number * 2

    def edge(_, graph):
        for i in reversed(range(graph.OperatorsLength() if graph.InputsLength() else 0)):
            yield graph.Operators(i).InputsAsNumpy(), lambda _: graph.Inputs(0)

    def attribute():
        copy = bytearray(data)
        graph = schema.Model.GetRootAs(copy).Subgraphs(0)
        for i in range(graph.OperatorsLength()):
            options = graph.Operators(i).BuiltinOptions()
            for slot in (4, 6) if options else ():
                if options.Offset(slot) and graph.Operators(i).BuiltinOptionsType() <= 11:
                    copy[options.Pos + options.Offset(slot)] ^= 1
                    return bytes(copy)
        return None

    return {v.__name__: edited(v) for v in (weight, scale, edge)} | {"attribute": attribute()}


def text_edits(text):
    def edited(pattern, replacement):
        new, count = re.subn(pattern, replacement, text, count=1, flags=re.DOTALL)
        return new.encode() if count and new != text else None

    if text.startswith("graph("):
        return {
            "attribute": edited(r"\[value=(\d)", r"[value=1\1"),
            "edge": edited(r"(graph\((%[\w.]+).*?aten::\w+\()%[\w.]+", r"\1\2"),
        }
    return {
        "weight": edited(r" floats: (-?)", r" floats: \g<1>1"),
        "attribute": edited(r" i: (-?)", r" i: \g<1>1"),
        "edge": edited(r'(  input: ("[^"]*").*  input: )"[^"]*"', r"\1\2"),
    }


def lacks_data(path):
    """Whether weights are missing, so that no diff can vouch for them."""
    if path.suffix != ".onnx":
        return path.suffix == ".ir" and b"<Tensor" in path.read_bytes()
    return any(
        entry.key == "location" and not (path.parent / entry.value).is_file()
        for tensor in onnx.load(path, load_external_data=False).graph.initializer
        for entry in tensor.external_data
    )


class Trial:
    """One model: anonymised, compared and restored, and then changed in one place at a time."""

    def __init__(self, namekeep, path):
        self.namekeep, self.path, self.facts = namekeep, path, set()
        with tempfile.TemporaryDirectory() as folder:
            self.failures = list(self.judge(pathlib.Path(folder)))

    def verdict(self, first, second):
        result = call(self.namekeep, "diff", first, second, "--json")
        report = json.loads(result.stdout)
        if report.get("verdict") == "inconclusive" and lacks_data(self.path):
            return "names-only" if report["renames"] else "identical"
        return report.get("verdict", result.stderr)

    def judge(self, folder):
        hidden, back = folder / f"hidden{self.path.suffix}", folder / f"back{self.path.suffix}"
        report = call(self.namekeep, "anonymize", self.path, "-o", hidden, "--json")
        wanted = "names-only" if json.loads(report.stdout)["renames"] else "identical"
        self.facts.add(f"are {wanted} after `anonymize`")
        yield from unless(self.verdict(self.path, hidden) == wanted, f"it is not {wanted}")
        call(self.namekeep, "restore", hidden, "--from", self.path, "-o", back)
        lists = [call(self.namekeep, "list", path).stdout for path in (self.path, back)]
        yield from unless(lists[0] == lists[1], "not every name came back")
        yield from unless(self.verdict(self.path, back) == "identical", "it is not restored")

        if self.path.suffix == ".onnx":
            # With unique names, their order means nothing.
            call(self.namekeep, "fix", hidden, "--in-place")
            edits = onnx_edits(hidden.read_bytes())
        elif self.path.suffix in {".tflite", ".circle"}:
            edits = tflite_edits(hidden.read_bytes())
        else:
            form = "ir" if self.path.suffix == ".ir" else "pbtxt"
            edits = text_edits(call(self.namekeep, "convert", hidden, "--to", form, "-o-").stdout)
        for what, data in edits.items():
            if data is None:
                continue
            back.write_bytes(data)
            verdict = self.verdict(hidden, back)
            self.facts.add(f"are judged rightly with a changed {what}")
            is_right = verdict in (
                ("identical", "names-only") if what == "order" else ("different",)
            )
            yield from unless(is_right, f"a changed {what} gives {verdict}")


def main(namekeep, corpus):
    paths = trials.corpus_models(corpus, *trials.SUFFIXES)
    trials.run_all("diff", paths, lambda path: Trial(namekeep, path), lists_all=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
