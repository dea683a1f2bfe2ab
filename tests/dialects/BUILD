load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tests:test.bzl", "namekeep_test")

cc_binary(
    name = "operator_rows",
    testonly = True,
    srcs = ["operator_rows.cc"],
    deps = [
        "//dialects",
        "//support:text",
    ],
)

namekeep_test(
    name = "dialects_test",
    srcs = [
        "inference_test.cc",
        "quantization_test.cc",
        "sizes_test.cc",
    ],
    deps = [
        "//converters/onnx",
        "//converters/text",
        "//dialects:inference",
        "//dialects:quantization",
        "//dialects:rules",
        "//ir:internal",
        "//testing",
        "//tests/support:samples",
    ],
)
