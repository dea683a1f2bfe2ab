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
        "@abseil-cpp//absl/status:status",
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
        "//tests/support:wire_agreement",
    ],
)

namekeep_test(
    name = "map_file_test",
    srcs = ["map_file_test.cc"],
    deps = [
        "//converters/names:map_file",
        "//ir:diagnostic",
        "//ir:name_map",
        "//ir:status_macros",
        "//ir:stored_map",
        "//passes:rename",
        "//passes:rename_rules",
        "//tests/support:onnx_bytes",
        "//tests/support:round_trip",
        "//tests/support:status_checks",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@nlohmann_json//:json",
    ],
)

namekeep_test(
    name = "remap_test",
    srcs = ["remap_test.cc"],
    deps = [
        "//converters/names:map_file",
        "//converters/names:remap",
        "//ir:diagnostic",
        "//ir:name_map",
        "//ir:stored_map",
        "//tests/support:status_checks",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_test(
    name = "tflite_read_test",
    srcs = ["tflite_read_test.cc"],
    deps = [
        "//converters/tflite",
        "//ir:entities",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:name_map",
        "//ir:size_limits",
        "//ir:type_text",
        "//ir:verifier",
        "//passes:name_check",
        "//tests/support:modules",
        "//tests/support:status_checks",
        "//tests/support:tflite_bytes",
        "//tests/support:tflite_cases",
        "//tests/support:tflite_contents",
        "//tests/support:zip_bytes",
    ],
)

namekeep_test(
    name = "tflite_write_test",
    srcs = ["tflite_write_test.cc"],
    deps = [
        "//converters/onnx",
        "//converters/tflite",
        "//converters/tflite:model_writer",
        "//ir:ids",
        "//ir:module",
        "//ir:name_map",
        "//ir:status_macros",
        "//passes:anonymize",
        "//passes:name_check",
        "//passes:name_fix",
        "//passes:rename",
        "//passes:rename_rules",
        "//tests/support:round_trip",
        "//tests/support:scratch_folder",
        "//tests/support:status_checks",
        "//tests/support:tflite_bytes",
        "//tests/support:tflite_cases",
        "//tests/support:tflite_contents",
        "//tests/support:zip_bytes",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_test(
    name = "netdef_test",
    srcs = ["netdef_test.cc"],
    deps = [
        "//converters/netdef",
        "//converters/netdef:netdef_text",
        "//converters/text",
        "//ir:attribute",
        "//ir:module",
        "//ir:size_limits",
        "//ir:status_macros",
        "//passes:name_fix",
        "//passes:pass",
        "//passes:rename",
        "//passes:rename_rules",
        "//tests/support:modules",
        "//tests/support:netdef_cases",
        "//tests/support:onnx_bytes",
        "//tests/support:status_checks",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_test(
    name = "text_test",
    srcs = ["text_test.cc"],
    deps = [
        "//converters/netdef:netdef_text",
        "//converters/onnx",
        "//converters/text",
        "//converters/tflite",
        "//ir:attribute",
        "//ir:entities",
        "//ir:ids",
        "//ir:module",
        "//ir:size_limits",
        "//tests/support:ir_texts",
        "//tests/support:modules",
        "//tests/support:name_cases",
        "//tests/support:netdef_cases",
        "//tests/support:status_checks",
        "//tests/support:tflite_cases",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)
