"""Usage: onnxscript_fuse.py IN.onnx OUT.onnx. The peer's way to fuse MatMul with Add.

Its rule checks no rank, type or broadcast, which spares it the inference.
"""

import sys
from typing import Any

import onnx_ir
from onnxscript import rewriter


def product_and_sum(op: Any, x: Any, w: Any, b: Any) -> Any:
    return op.Add(op.MatMul(x, w), b)


def gemm(op: Any, x: Any, w: Any, b: Any) -> Any:
    return op.Gemm(x, w, b)


if __name__ == "__main__":
    model = onnx_ir.load(sys.argv[1])
    if rewriter.RewriteRule(product_and_sum, gemm).apply_to_model(model) == 0:
        sys.exit("nothing matched")
    onnx_ir.save(model, sys.argv[2])
