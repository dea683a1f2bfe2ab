"""Usage: onnxscript_fuse.py IN.onnx OUT.onnx. The peer's way to fuse MatMul with Add.

Its rule checks no rank, type or broadcast, which spares it the inference.
"""

import sys

import onnx_ir
from onnxscript import rewriter
from onnxscript.rewriter import pattern


def product_and_sum(
    op: pattern.OpsetPatternBuilder, x: pattern.Var, w: pattern.Var, b: pattern.Var
) -> object:
    return op.Add(op.MatMul(x, w), b)


def gemm(
    op: rewriter.RewriterContext, x: onnx_ir.Value, w: onnx_ir.Value, b: onnx_ir.Value
) -> object:
    return op.Gemm(x, w, b)


if __name__ == "__main__":
    model = onnx_ir.load(sys.argv[1])
    if rewriter.RewriteRule(product_and_sum, gemm).apply_to_model(model) == 0:
        sys.exit("nothing matched")
    onnx_ir.save(model, sys.argv[2])
