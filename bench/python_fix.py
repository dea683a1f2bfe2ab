"""Usage: python_fix.py WAY IN.onnx OUT.onnx. Prints the seconds that one way to repair names takes.

Imports are not timed, nor is making the object that the way starts from.
"""

import gc
import sys
import time
from collections.abc import Callable

import namekeep


def files(source: str, target: str) -> None:
    model = namekeep.load(source)
    model.fix()
    model.save(target)


def prepare(way: str, source: str, target: str) -> Callable[[], object]:
    if way == "files":
        return lambda: files(source, target)

    import onnx
    import onnx_ir
    from namekeep.onnx_ir import NameFixPass
    from onnx_ir.passes import common

    proto = onnx.load(source)

    def protos() -> object:
        model = namekeep.load(proto)
        model.fix()
        return model.to_onnx()

    if way == "protos":
        return protos
    if way == "peer-protos":
        return lambda: onnx_ir.to_proto(common.NameFixPass()(onnx_ir.from_proto(proto)).model)
    objects = onnx_ir.from_proto(proto)
    fix = {"pass": NameFixPass, "peer-pass": common.NameFixPass}[way]()
    return lambda: fix(objects)


if __name__ == "__main__":
    work = prepare(*sys.argv[1:])
    gc.collect()  # Or the garbage of preparing might be collected on the clock.
    start = time.perf_counter()
    result = work()
    print(time.perf_counter() - start)
