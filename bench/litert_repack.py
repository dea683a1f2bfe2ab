"""Usage: litert_repack.py IN OUT. Prefixes tensor names through the Python schema classes."""

import sys
from pathlib import Path

import flatbuffers
from ai_edge_litert import schema_py_generated as schema

model = schema.ModelT.InitFromPackedBuf(Path(sys.argv[1]).read_bytes())
for graph in model.subgraphs:
    for tensor in graph.tensors or []:
        tensor.name = tensor.name and b"p_" + tensor.name
builder = flatbuffers.Builder()
builder.Finish(model.Pack(builder), b"TFL3")
Path(sys.argv[2]).write_bytes(builder.Output())
