load("//tests:test.bzl", "namekeep_test")

namekeep_test(
    name = "lowering_test",
    srcs = glob(["*.cc"]),
    deps = [
        "//converters/onnx",
        "//converters/text",
        "//ir:internal",
        "//lowering:canon_to_onnx",
        "//lowering:nn_builder",
        "//lowering:nn_to_canon",
        "//lowering:tfl_to_nn",
        "//lowering:tfl_to_onnx",
        "//passes:name_fix",
        "//testing",
        "//tests/support:promises",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
    ],
)
