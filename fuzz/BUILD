load("@rules_cc//cc:defs.bzl", "cc_library")
load("//bazel:library.bzl", "namekeep_library")
load(":fuzzer.bzl", "namekeep_fuzzer")

namekeep_library(
    name = "fuzz_target",
    hdrs = ["fuzz_target.h"],
)

cc_library(
    name = "libfuzzer_entry",
    srcs = ["libfuzzer_entry.cc"],
    deps = [":fuzz_target"],
    alwayslink = True,
)

cc_library(
    name = "replay_main",
    srcs = ["replay_main.cc"],
    deps = [":fuzz_target"],
    alwayslink = True,
)

namekeep_fuzzer(
    name = "onnx_fix_fuzzer",
    srcs = ["onnx_fix_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        "//converters/onnx",
        "//ir:locator",
        "//ir:verifier",
        "//ir:walk",
        "//passes:name_check",
        "//passes:name_fix",
        "//tests/support:name_cases",
    ],
)
