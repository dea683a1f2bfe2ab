"""Usage: onnx_infer.py MODEL.onnx. Prints the seconds that onnx's shape inference takes.

It follows computed shapes, as namekeep does. Python's own parsing is left out.
"""

import sys
import time
from pathlib import Path

from onnx.onnx_cpp2py_export import shape_inference

if __name__ == "__main__":
    start = time.perf_counter()
    shape_inference.infer_shapes(Path(sys.argv[1]).read_bytes(), False, False, True)
    print(time.perf_counter() - start)
