"""Checks, repairs and rewrites the names in ONNX, TFLite, Caffe2 and IR text models.

model = namekeep.load("model.onnx")
model.fix()
model.rename({"input.1": "image"})
model.save("out.onnx")
"""

from . import _native
from ._compare import compare
from ._comparison import ComparedTensor, Comparison
from ._files import check_files, diff, remap
from ._model import Model, load, passes
from ._model_set import ModelSet, load_all
from ._name_map import NameMap
from ._results import (
    Change,
    CheckedFile,
    CheckSummary,
    Diagnostic,
    Diff,
    Error,
    Kind,
    LostName,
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
    "ComparedTensor",
    "Comparison",
    "Diagnostic",
    "Diff",
    "Error",
    "Kind",
    "LostName",
    "MapEntry",
    "Model",
    "ModelSet",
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
    "compare",
    "diff",
    "load",
    "load_all",
    "passes",
    "remap",
]
__version__ = _native.VERSION
