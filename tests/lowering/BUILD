load("//tests:test.bzl", "namekeep_test")

namekeep_test(
    name = "nn_to_canon_test",
    srcs = ["nn_to_canon_test.cc"],
    deps = [
        "//converters/onnx",
        "//converters/text",
        "//ir:ids",
        "//ir:module",
        "//ir:types",
        "//ir:verifier",
        "//lowering:canon_to_onnx",
        "//lowering:nn_builder",
        "//lowering:nn_to_canon",
        "//passes:name_fix",
        "//tests/support:modules",
        "//tests/support:status_checks",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_test(
    name = "tfl_to_nn_test",
    srcs = ["tfl_to_nn_test.cc"],
    deps = [
        "//converters/text",
        "//ir:diagnostic",
        "//ir:ids",
        "//ir:module",
        "//ir:type_text",
        "//lowering:tfl_to_nn",
        "//tests/support:modules",
        "//tests/support:status_checks",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
    ],
)
