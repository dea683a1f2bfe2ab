"""What ./compare runs: each case is a model, a command of namekeep, and a peer."""

import sys
from pathlib import Path
from typing import NamedTuple

from timing import OWN_RUNS


class Tool(NamedTuple):
    title: str
    # In these, {bin}, {model}, {output}, {map} and so on stand for paths; see `Bench.command`.
    words: tuple[str, ...]
    runs: int = OWN_RUNS
    prints_its_seconds: bool = False


class Case(NamedTuple):
    task: str
    # SHAPE_SIZE and an extension, or OWNER/NAME of a model on Hugging Face.
    model: str
    ours: Tool
    peer: Tool | None
    # For a case that compares namekeep with itself.
    peer_model: str = ""


def python(script: str) -> tuple[str, ...]:
    return (sys.executable, "-B", str(Path(__file__).with_name(script)))


def namekeep(*words: str, paths: tuple[str, ...] = ("{model}", "-o", "{output}")) -> Tool:
    return Tool(f"`{' '.join(words)}`", ("{bin}/cli/namekeep", *words, *paths))


def in_python(title: str, way: str, runs: int = OWN_RUNS) -> Tool:
    words = (*python("python_fix.py"), way, "{model}", "{output}")
    return Tool(title, words, runs, prints_its_seconds=True)


FIX = namekeep("fix")
CHECK = namekeep("check", paths=("{model}",))._replace(runs=51)
PREFIX = namekeep("rename", "--prefix=p_")
PREFIX_BOTH = namekeep("rename", "--prefix=p_", "--kind=value,node")
DIFF = namekeep("diff", "--ignore-names", paths=("{model}", "{renamed}"))
LIST = namekeep("list", paths=("{model}",))
LEGALIZE = namekeep("legalize", "--profile=c")
WITH_MAP = Tool("The same with `--map-out`", (*LEGALIZE.words, "--map-out", "{map}"))
REVERSE = Tool(
    "`rename --map --reverse`",
    (
        "{bin}/cli/namekeep",
        "rename",
        "{legal}",
        "--map",
        "{its map}",
        "--reverse",
        "-o",
        "{output}",
    ),
)
REWRITE = Tool("libprotobuf", ("{bin}/bench/floor", "{model}", "{output}"))
HASH = Tool("Hashing alone", ("{bin}/bench/floor", "{model}"))
LOAD = Tool("Loading its libraries", ("{loader}", "--preload", "{libraries}", "/bin/true"), runs=51)
PASS = Tool("`NameFixPass` alone", ("{bin}/bench/time_fix", "{model}"), prints_its_seconds=True)
INFER = Tool("`InferredTypes`", ("{bin}/bench/time_inference", "{model}"), prints_its_seconds=True)

ONNX_INFER = Tool(
    "onnx's inference", (*python("onnx_infer.py"), "{model}"), prints_its_seconds=True
)
ONNX_IR = Tool("onnx-ir", (*python("onnx_ir_fix.py"), "{model}", "{output}"), runs=1)
ONNX_IR_PASS = ONNX_IR._replace(title="onnx-ir's pass", prints_its_seconds=True)
FUSE = Tool(
    "`opt --passes fusions`",
    ("{bin}/examples/fusions/opt", "{model}", "--passes=fusions", "-o", "{output}"),
)
ONNXSCRIPT = Tool("onnxscript", (*python("onnxscript_fuse.py"), "{model}", "{output}"), runs=7)
COMPOSE = Tool("onnx.compose", (*python("onnx_add_prefix.py"), "{model}", "{output}"), runs=1)
REPACK = Tool("Schema classes", (*python("litert_repack.py"), "{model}", "{output}"), runs=1)
COPY = Tool("`cp`", ("cp", "{model}", "{output}"))

PROTOS = in_python("Python, ModelProto to ModelProto", "protos")
PEER_PROTOS = in_python("onnx-ir", "peer-protos", runs=3)
FILES = in_python("Python, file to file", "files", runs=15)
DROP_IN = in_python("`namekeep.onnx_ir`", "pass")
PEER_PASS = in_python("onnx-ir's pass", "peer-pass")
PROGRAM = FIX._replace(title="The program", runs=15)

MINILM, KOKORO = "Xenova/all-MiniLM-L6-v2", "onnx-community/Kokoro-82M-v1.0-ONNX"

CASES = [
    Case("fix", "same_200000.onnx", FIX, ONNX_IR),
    Case("fix", "clean_200000.onnx", FIX, ONNX_IR),
    Case("fix", "same_1000000.onnx", FIX, ONNX_IR),
    Case("pass", "same_1000000.onnx", PASS, ONNX_IR_PASS),
    Case("fix", "clean_1000000.onnx", FIX, ONNX_IR),
    Case("fix", "scopes_80000.onnx", FIX, ONNX_IR),
    Case("fix", MINILM, FIX, ONNX_IR),
    Case("fix", KOKORO, FIX, ONNX_IR),
    Case("prefix", "clean_1000000.onnx", PREFIX, COMPOSE),
    # The peer renames nodes too.
    Case("prefix", "clean_1000000.onnx", PREFIX_BOTH, COMPOSE),
    Case("infer", "layers_100000.onnx", INFER, ONNX_INFER),
    Case("infer", "clean_100000.onnx", INFER, ONNX_INFER),
    Case("infer", MINILM, INFER, ONNX_INFER),
    Case("rewrite", "dense_100000.onnx", FUSE._replace(runs=35), ONNXSCRIPT),
    Case("rewrite", "dense_2000000.onnx", FUSE, FIX),
    Case("weights", "weights_1024.onnx", FIX, COPY),
    Case("growth", "collide_1000000.onnx", FIX, FIX, "same_1000000.onnx"),
    Case("growth", "scopes_1000000.onnx", FIX, FIX, "same_1000000.onnx"),
    Case("growth", "same_10000000.onnx", FIX, FIX, "same_1000000.onnx"),
    Case("diff", "clean_1000000.onnx", DIFF, FIX),
    Case("start-up", "clean_100.onnx", CHECK, LOAD),
    Case("python", "same_100000.onnx", PROTOS, PEER_PROTOS),
    Case("python", "clean_100000.onnx", PROTOS, PEER_PROTOS),
    Case("python", "same_100000.onnx", FILES, PROGRAM),
    Case("python", "same_1000000.onnx", FILES, PROGRAM),
    Case("python", "weights_256.onnx", FILES, PROGRAM),
    Case("drop-in", "same_100000.onnx", DROP_IN, PEER_PASS),
    Case("drop-in", "clean_100000.onnx", DROP_IN, PEER_PASS),
    Case("drop-in", "scopes_20000.onnx", DROP_IN, PEER_PASS),
    Case("drop-in", "scopes_80000.onnx", DROP_IN, PEER_PASS),
    Case("tflite-weights", "weights_256.tflite", PREFIX, COPY),
    Case("tflite-weights", "outside_640.tflite", PREFIX, COPY),
    Case("safetensors", "weights_640.safetensors", PREFIX, COPY),
    Case("tflite-tensors", "tensors_100000.tflite", PREFIX, REPACK),
]

# The task `floor` is a table of its own: these, in turns, on each model.
FLOOR_MODELS = ("same_1000000.onnx", MINILM, KOKORO)
FLOORS = (FIX, REWRITE, HASH)
COMMANDS = (*FLOORS, LIST, LEGALIZE, WITH_MAP, REVERSE)
