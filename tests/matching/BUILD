load("//tests:test.bzl", "namekeep_test")

namekeep_test(
    name = "diff_test",
    srcs = ["diff_test.cc"],
    deps = [
        "//converters/netdef:netdef_text",
        "//converters/onnx",
        "//converters/text",
        "//converters/tflite",
        "//ir:diagnostic",
        "//ir:holders",
        "//ir:module",
        "//ir:name_map",
        "//matching:diff",
        "//matching:restore",
        "//passes:anonymize",
        "//tests/support:ir_texts",
        "//tests/support:modules",
        "//tests/support:name_cases",
        "//tests/support:netdef_cases",
        "//tests/support:onnx_bytes",
        "//tests/support:status_checks",
        "//tests/support:tflite_bytes",
        "//tests/support:tflite_cases",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_test(
    name = "restore_test",
    srcs = ["restore_test.cc"],
    deps = [
        "//converters/text",
        "//ir:diagnostic",
        "//ir:ids",
        "//ir:module",
        "//matching:restore",
        "//passes:pass",
        "//tests/support:modules",
        "//tests/support:status_checks",
        "@abseil-cpp//absl/strings:strings",
    ],
)
