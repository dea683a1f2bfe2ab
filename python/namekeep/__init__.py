"""Checks, repairs and rewrites the names in ONNX, TFLite, Caffe2 and IR text models.

model = namekeep.load("model.onnx")
model.fix()
model.rename({"input.1": "image"})
model.save("out.onnx")
"""

from . import _native
from ._files import check_files, diff, remap
from ._model import Model, NameMap, load, passes
from ._results import (
    Change,
    CheckedFile,
    CheckSummary,
    Diagnostic,
    Diff,
    Error,
    Kind,
    MapEntry,
    ModelWarning,
    Name,
    NameRequest,
    PassInfo,
    PassOption,
    Place,
    Quantization,
    RemappedName,
    RemapReport,
    Report,
    SaveReport,
    SignatureName,
)

__all__ = [
    "Change",
    "CheckSummary",
    "CheckedFile",
    "Diagnostic",
    "Diff",
    "Error",
    "Kind",
    "MapEntry",
    "Model",
    "ModelWarning",
    "Name",
    "NameMap",
    "NameRequest",
    "PassInfo",
    "PassOption",
    "Place",
    "Quantization",
    "RemapReport",
    "RemappedName",
    "Report",
    "SaveReport",
    "SignatureName",
    "check_files",
    "diff",
    "load",
    "passes",
    "remap",
]
__version__ = _native.VERSION
