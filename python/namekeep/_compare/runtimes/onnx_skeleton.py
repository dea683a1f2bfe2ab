"""Parses an ONNX file without its large weights, which protobuf would copy.

They become external data that lies in the file itself, and is mapped when a layer needs it.
"""

from __future__ import annotations

from collections.abc import Iterator

import onnx

_FEWEST_BYTES = 1 << 12
_VARINT, _DELIMITED = 0, 2
_FIXED_BYTES = {1: 8, 5: 4}


def _varint(data: memoryview, place: int) -> tuple[int, int]:
    number = shift = 0
    while data[place] & 0x80:
        number, shift, place = number | (data[place] & 0x7F) << shift, shift + 7, place + 1
    return number | data[place] << shift, place + 1


def _split(data: memoryview, span: slice, wanted: int) -> Iterator[tuple[bool, slice]]:
    """The content of each field of that number, and all that is between those."""
    place = rest = span.start
    while (start := place) < span.stop:
        tag, place = _varint(data, place)
        if tag & 7 not in (_VARINT, _DELIMITED):
            place += _FIXED_BYTES.get(tag & 7, 0)
            continue
        length, place = _varint(data, place)
        if tag & 7 == _DELIMITED:
            place += length
            if tag >> 3 == wanted:
                yield False, slice(rest, start)
                yield True, slice(place - length, rest := place)
    yield False, slice(rest, span.stop)


def _merge_tensor(tensor: onnx.TensorProto, data: memoryview, span: slice, path: str) -> None:
    if span.stop - span.start < _FEWEST_BYTES:
        tensor.MergeFromString(data[span])
        return
    for is_data, part in _split(data, span, tensor.RAW_DATA_FIELD_NUMBER):
        if not is_data:
            tensor.MergeFromString(data[part])
            continue
        place = {"location": path, "offset": part.start, "length": part.stop - part.start}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
    if tensor.external_data:
        tensor.data_location = tensor.EXTERNAL


def skeleton_of(data: memoryview, location: str) -> onnx.ModelProto:
    """The library has validated the bytes. `location` is to stand for their file."""
    model = onnx.ModelProto()
    for is_graph, span in _split(data, slice(0, len(data)), model.GRAPH_FIELD_NUMBER):
        if not is_graph:
            model.MergeFromString(data[span])
            continue
        for is_weight, part in _split(data, span, model.graph.INITIALIZER_FIELD_NUMBER):
            if is_weight:
                _merge_tensor(model.graph.initializer.add(), data, part, location)
            else:
                model.graph.MergeFromString(data[part])
    return model
