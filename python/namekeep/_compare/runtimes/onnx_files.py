"""Reads the tensors of an ONNX model, wherever their data is."""

from __future__ import annotations

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from ..storage import Array


def nodes_within(node: onnx.NodeProto) -> Iterator[onnx.NodeProto]:
    """It, and those of its subgraphs."""
    yield node
    for graph in subgraphs_of(node):
        for inner in graph.node:
            yield from nodes_within(inner)


def subgraphs_of(node: onnx.NodeProto) -> Iterator[onnx.GraphProto]:
    for attribute in node.attribute:
        yield from [attribute.g] if attribute.HasField("g") else attribute.graphs


def outer_names(node: onnx.NodeProto) -> Iterator[str]:
    """What its subgraphs read and do not define."""
    for graph in subgraphs_of(node):
        own = {each.name for each in (*graph.input, *graph.initializer)}
        own.update(each.values.name for each in graph.sparse_initializer)
        own.update(name for inner in graph.node for name in inner.output)
        read = [name for inner in graph.node for name in (*inner.input, *outer_names(inner))]
        read += [each.name for each in graph.output]
        yield from (name for name in read if name and name not in own)


def _external_bytes(tensor: onnx.TensorProto, folder: Path) -> Array:
    """Mapped, and through links, which onnx would refuse. `check` has vouched for the place."""
    place = {each.key: each.value for each in tensor.external_data}
    if not math.prod(tensor.dims):
        return np.zeros(0, np.uint8)
    offset, length = int(place.get("offset", 0)), int(place.get("length", 0))
    return np.asarray(np.memmap(folder / place["location"], np.uint8, "r", offset, length or None))


def _take_in(tensor: onnx.TensorProto, folder: Path) -> None:
    if tensor.data_location == tensor.EXTERNAL:
        tensor.raw_data = _external_bytes(tensor, folder).tobytes()
        tensor.data_location = tensor.DEFAULT


def take_data_in(node: onnx.NodeProto, folder: Path) -> None:
    """So that the node needs no other file."""
    for inner in nodes_within(node):
        for attribute in inner.attribute:
            _take_in(attribute.t, folder)
        for tensor in (each for graph in subgraphs_of(inner) for each in graph.initializer):
            _take_in(tensor, folder)


def array_of(tensor: onnx.TensorProto, folder: Path) -> Array:
    if tensor.data_location == tensor.EXTERNAL:
        dtype, count = helper.tensor_dtype_to_np_dtype(tensor.data_type), math.prod(tensor.dims)
        data = _external_bytes(tensor, folder)
        if data.size >= count * dtype.itemsize and dtype.kind != "V":
            array = data[: count * dtype.itemsize].view(dtype).reshape(tuple(tensor.dims))
            return np.require(array, requirements="A")  # Aligned.
        tensor = onnx.TensorProto(
            data_type=tensor.data_type, dims=tensor.dims, raw_data=data.tobytes()
        )
    return numpy_helper.to_array(tensor)


def dense_array_of(sparse: onnx.SparseTensorProto, folder: Path) -> Array:
    values, places = array_of(sparse.values, folder), array_of(sparse.indices, folder)
    dense = np.zeros(tuple(sparse.dims), values.dtype)
    dense[tuple(places.T) if places.ndim > 1 else np.unravel_index(places, dense.shape)] = values
    return dense
