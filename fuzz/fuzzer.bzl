"""The rule for fuzz targets."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

def namekeep_fuzzer(name, srcs, deps):
    """Makes NAME, a libFuzzer binary for --config=fuzz, and NAME_test, which replays its seeds.

    Args:
      name: the fuzzer's name.
      srcs: define the functions of fuzz_target.h.
      deps: what they need.
    """
    cc_library(name = name + "_target", testonly = True, linkstatic = True, srcs = srcs, deps = deps)
    cc_binary(
        name = name,
        testonly = True,
        linkopts = ["$(fuzzing_engine)"],  # From --config=fuzz or oss-fuzz/build.sh.
        tags = ["manual"],
        deps = ["//fuzz:libfuzzer_entry", name + "_target"],
    )
    cc_test(name = name + "_test", size = "small", deps = ["//fuzz:replay_main", name + "_target"])
