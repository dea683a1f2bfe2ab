"""All that a TFLite or Circle file holds, unpacked by its makers' schema classes."""

import io
import struct
import zipfile

import circle_schema.v0_10.circle.Model
import numpy as np
from ai_edge_litert import schema_py_generated as tflite

NEEDED_METADATA = (
    b"min_runtime_version",
    b"OfflineMemoryAllocation",
    b"COMPRESSION_METADATA",
    b"model_control_dependencies",
    b"reduced_precision_support",
    b"buffer_location",
    b"keep_stablehlo_constant",
    b"LiteRtStamp",
    b"odml.infra.",
    b"ONE_execution_plan_table",
)


def plain(item):
    if isinstance(item, np.ndarray):
        return item.dtype.str, item.tobytes()
    if isinstance(item, float):
        return struct.pack("d", item)
    if isinstance(item, list):
        return [plain(each) for each in item]
    if hasattr(item, "__dict__"):
        return type(item).__name__, {key: plain(value) for key, value in vars(item).items()}
    return item


def take_name(holder, field="name"):
    name = getattr(holder, field)
    setattr(holder, field, None)
    return name or b""


def take_outside(data, holder, position_field, size_field):
    """Replaces a position by the bytes there, and their alignment up to 16."""
    position, size = getattr(holder, position_field), getattr(holder, size_field)
    if position > 1:
        setattr(holder, position_field, (position % 16, data[position : position + size]))


def take_texts(model):
    """What `anonymize` takes beside names, unless it is blank."""
    texts = [take_name(model, "description")]
    texts += [take_name(each, "signatureKey") for each in model.signatureDefs or []]
    for graph in model.subgraphs:
        for options in (operator.builtinOptions for operator in graph.operators or []):
            if hasattr(options, "sharedName"):
                texts += [take_name(options, "container"), take_name(options, "sharedName")]
    entries = [each for each in model.metadata or [] if not each.name.startswith(NEEDED_METADATA)]
    texts += [take_name(entry).strip(b"_") for entry in entries]
    # Older files list their metadata without names.
    unnamed = [] if model.metadata or model.metadataBuffer is None else list(model.metadataBuffer)
    for index in [entry.buffer for entry in entries] + unnamed:
        buffer = model.buffers[index]
        data = b"" if buffer.data is None else bytes(buffer.data)
        if isinstance(buffer.offset, tuple):
            data = buffer.offset[1]
        texts.append(data.strip(b"\0"))
        buffer.data, buffer.offset = None, 0
    return [text for text in texts if text not in (b"", b"serving_default")]


def files_by_exact_offsets(data):
    """Reads the zip as TFLite's Java library does: from its last 22 bytes, trusting offsets."""
    if data[-22:-18] != b"PK\5\6":
        return None
    files = {}
    (at,) = struct.unpack_from("<I", data, len(data) - 6)
    while data[at : at + 4] == b"PK\1\2":
        size, _, name, extra, comment, header = struct.unpack_from("<IIHHH8xI", data, at + 20)
        start = header + 30 + sum(struct.unpack_from("<HH", data, header + 26))
        files[data[at + 46 : at + 46 + name].decode()] = data[start : start + size]
        at += 46 + name + extra + comment
    return files


def files_by_python(data):
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return None
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def is_called_by_name(graph, model):
    """Whether a Flex operator names the subgraph, whose name must then stay."""
    return bool(graph.name) and any(
        graph.name in bytes(operator.customOptions)
        for each in model.subgraphs
        for operator in each.operators or []
        if isinstance(operator.customOptions, np.ndarray)
        and (model.operatorCodes[operator.opcodeIndex].customCode or b"").startswith(b"Flex")
    )


class Contents:
    def __init__(self, data):
        schema = circle_schema.v0_10.circle.Model if data[4:8] == b"CIR0" else tflite
        packed = schema.Model.GetRootAs(data, 0)
        model = schema.ModelT.InitFromObj(packed)
        self.graph_names = [
            take_name(graph) for graph in model.subgraphs if not is_called_by_name(graph, model)
        ]
        self.tensor_names = [
            [take_name(tensor) for tensor in graph.tensors or []] for graph in model.subgraphs
        ]
        self.signature_names = [
            (signature.subgraphIndex, end.tensorIndex, take_name(end))
            for signature in model.signatureDefs or []
            for end in [*(signature.inputs or []), *(signature.outputs or [])]
        ]
        start = np.frombuffer(data, np.uint8).ctypes.data
        self.alignments = [
            (buffer.data.ctypes.data - start) % 64
            for buffer in model.buffers or []
            if isinstance(buffer.data, np.ndarray) and buffer.data.size
        ]
        for buffer in model.buffers or []:
            take_outside(data, buffer, "offset", "size")
        for graph in model.subgraphs:
            for operator in graph.operators or []:
                take_outside(data, operator, "largeCustomOptionsOffset", "largeCustomOptionsSize")
        self.rest = plain(model)
        self.texts = take_texts(model)
        self.rest_but_texts = plain(model)
        self.files = files_by_python(data)
        self.files_for_java = files_by_exact_offsets(data)

    def all_tensor_names(self):
        return [name for names in self.tensor_names for name in names]
