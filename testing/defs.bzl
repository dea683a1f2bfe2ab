"""Fuzzes a pass; see docs/write_a_pass.md."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

def namekeep_pass_fuzzer(name, srcs, deps, engine = "-fsanitize=fuzzer"):
    """Makes NAME, a libFuzzer binary, and NAME_test, which needs no clang.

    Both run the pass on random ONNX models, with the checks of `CheckPassOn`.

    Args:
      name: the fuzzer's name.
      srcs: define `PassToFuzz`, of namekeep/testing/pass_fuzzing.h.
      deps: what they need beside that header.
      engine: the linker's option for the fuzzing engine.
    """
    cc_library(
        name = name + "_pass",
        testonly = True,
        srcs = srcs,
        linkstatic = True,
        deps = deps + [Label(":fuzzing")],
        alwayslink = True,
    )
    cc_binary(
        name = name,
        testonly = True,
        linkopts = [engine],
        tags = ["manual"],
        deps = [name + "_pass", Label(":libfuzzer_main")],
    )
    cc_test(
        name = name + "_test",
        size = "small",
        linkstatic = True,
        deps = [name + "_pass", Label(":replay_main")],
    )
