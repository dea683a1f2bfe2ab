load("//tests:test.bzl", "namekeep_test")

namekeep_test(
    name = "onnx_file_test",
    srcs = ["onnx_file_test.cc"],
    deps = [
        "//converters/onnx",
        "//passes:name_check",
        "//tests/support:modules",
        "//tests/support:onnx_bytes",
        "//tests/support:scratch_folder",
        "//tests/support:status_checks",
    ],
)

namekeep_test(
    name = "onnx_read_test",
    srcs = ["onnx_read_test.cc"],
    deps = [
        "//converters/onnx",
        "//ir:size_limits",
        "//ir:type_text",
        "//tests/support:modules",
        "//tests/support:onnx_bytes",
        "//tests/support:status_checks",
    ],
)

namekeep_test(
    name = "onnx_write_test",
    srcs = ["onnx_write_test.cc"],
    deps = [
        "//converters/onnx",
        "//tests/support:modules",
        "//tests/support:onnx_bytes",
        "//tests/support:status_checks",
    ],
)

namekeep_test(
    name = "wire_test",
    srcs = ["wire_test.cc"],
    deps = [
        "//converters/wire:emitter",
        "//converters/wire:field",
        "@protobuf",
    ],
)
