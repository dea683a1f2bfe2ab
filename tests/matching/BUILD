load("//tests:test.bzl", "namekeep_test")

namekeep_test(
    name = "matching_test",
    srcs = glob(["*.cc"]),
    deps = [
        "//converters/netdef:netdef_text",
        "//converters/onnx",
        "//converters/text",
        "//converters/tflite",
        "//ir:internal",
        "//matching:diff",
        "//matching:restore",
        "//passes:anonymize",
        "//passes:pass",
        "//testing",
        "//tests/support:promises",
        "//tests/support:samples",
        "@abseil-cpp//absl/strings:strings",
    ],
)
