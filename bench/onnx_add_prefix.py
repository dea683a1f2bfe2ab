"""Usage: onnx_add_prefix.py IN.onnx OUT.onnx. The peer's way to do `rename --prefix`."""

import sys

import onnx

if __name__ == "__main__":
    # In place, which spares the peer a copy of the model.
    model = onnx.compose.add_prefix(onnx.load(sys.argv[1]), "p_", inplace=True)
    onnx.save(model, sys.argv[2])
