"""Usage: onnx_ir_fix.py IN.onnx OUT.onnx. The peer's way to do `namekeep fix`."""

import sys

import onnx_ir
from onnx_ir.passes.common import NameFixPass

if __name__ == "__main__":
    onnx_ir.save(NameFixPass()(onnx_ir.load(sys.argv[1])).model, sys.argv[2])
