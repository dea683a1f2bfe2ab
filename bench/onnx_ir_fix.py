"""Usage: onnx_ir_fix.py IN.onnx OUT.onnx. The peer's way to do `namekeep fix`.

Prints the seconds that the pass alone takes.
"""

import sys
import time

import onnx_ir
from onnx_ir.passes.common import NameFixPass

if __name__ == "__main__":
    model = onnx_ir.load(sys.argv[1])
    start = time.perf_counter()
    result = NameFixPass()(model)
    print(time.perf_counter() - start)
    onnx_ir.save(result.model, sys.argv[2])
