load("@rules_cc//cc:defs.bzl", "cc_library")
load("//bazel:library.bzl", "namekeep_library")
load(":fuzzer.bzl", "namekeep_fuzzer")

namekeep_library(
    name = "fuzz_target",
    hdrs = ["fuzz_target.h"],
    deps = ["@abseil-cpp//absl/status:statusor"],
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
        ":seed_models",
        "//converters/onnx",
        "//ir:locator",
        "//ir:verifier",
        "//ir:walk",
        "//passes:name_check",
        "//passes:name_fix",
    ],
)

namekeep_fuzzer(
    name = "name_map_fuzzer",
    srcs = ["name_map_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        "//converters/names:map_file",
        "//converters/names:remap",
        "//converters/onnx",
        "//ir:map_recorder",
        "//ir:module",
        "//ir:name_map",
        "//ir:stored_map",
        "//passes:anonymize",
        "//passes:name_check",
        "//passes:name_fix",
        "//passes:rename",
        "//passes:rename_rules",
        "//tests/support:onnx_bytes",
        "//tests/support:round_trip",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_fuzzer(
    name = "onnx_rename_fuzzer",
    srcs = ["onnx_rename_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        ":seed_models",
        "//converters/onnx",
        "//ir:ids",
        "//ir:module",
        "//passes:anonymize",
        "//passes:autoname",
        "//passes:legalize",
        "//passes:name_profile",
        "//passes:pass",
        "//tests/support:round_trip",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_fuzzer(
    name = "tflite_fuzzer",
    srcs = ["tflite_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        ":seed_models",
        "//converters/tflite",
        "//ir:ids",
        "//ir:module",
        "//ir:name_map",
        "//ir:verifier",
        "//matching:diff",
        "//passes:anonymize",
        "//passes:name_check",
        "//passes:name_fix",
        "//passes:pass",
        "//passes:rename",
        "//passes:rename_rules",
        "//tests/support:tflite_cases",
        "//tests/support:tflite_contents",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_fuzzer(
    name = "ir_text_fuzzer",
    srcs = ["ir_text_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        "//converters/dot",
        "//converters/netdef",
        "//converters/netdef:netdef_text",
        "//converters/onnx",
        "//converters/text",
        "//ir:module",
        "//ir:verifier",
        "//lowering:canon_to_onnx",
        "//lowering:nn_to_canon",
        "//lowering:tfl_to_nn",
        "//matching:diff",
        "//matching:restore",
        "//passes:dead_code",
        "//passes:identity_elimination",
        "//passes:name_fix",
        "//passes:pass",
        "//passes:topological_sort",
        "//tests/support:ir_texts",
        "//tests/support:netdef_cases",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_fuzzer(
    name = "netdef_fuzzer",
    srcs = ["netdef_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        ":seed_models",
        "//converters/netdef",
        "//converters/netdef:netdef_text",
        "//converters/text",
        "//ir:ids",
        "//ir:module",
        "//passes:name_fix",
        "//passes:rename",
        "//passes:rename_rules",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "choices",
    hdrs = ["choices.h"],
)

namekeep_fuzzer(
    name = "lowering_fuzzer",
    srcs = ["lowering_fuzzer.cc"],
    deps = [
        ":choices",
        ":fuzz_target",
        "//converters/onnx",
        "//converters/text",
        "//ir:ids",
        "//ir:module",
        "//ir:type_text",
        "//ir:types",
        "//ir:verifier",
        "//ir:walk",
        "//lowering:canon_to_onnx",
        "//lowering:nn_builder",
        "//lowering:nn_to_canon",
        "//passes:name_check",
        "//passes:name_fix",
    ],
)

namekeep_fuzzer(
    name = "nested_graph_fuzzer",
    srcs = ["nested_graph_fuzzer.cc"],
    deps = [
        ":choices",
        ":fuzz_target",
        "//converters/onnx",
        "//ir:module",
        "//matching:diff",
        "//matching:restore",
        "//passes:name_fix",
        "//tests/support:fix_promises",
        "//tests/support:plain_model",
        "//tests/support:renaming_promises",
        "//tests/support:round_trip",
        "@googletest//:gtest",
    ],
)

namekeep_fuzzer(
    name = "wire_fuzzer",
    srcs = ["wire_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        "//tests/support:wire_agreement",
        "@googletest//:gtest",
    ],
)

namekeep_library(
    name = "seed_models",
    testonly = True,
    srcs = ["seed_models.cc"],
    hdrs = ["seed_models.h"],
    deps = [
        "//tests/support:name_cases",
        "//tests/support:netdef_cases",
        "//tests/support:onnx_bytes",
        "//tests/support:tflite_bytes",
        "//tests/support:tflite_cases",
    ],
)

namekeep_library(
    name = "chosen_options",
    srcs = ["chosen_options.cc"],
    hdrs = ["chosen_options.h"],
    deps = [
        ":choices",
        ":fuzz_target",
        "//ir:holders",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:name_map",
        "//passes:anonymize",
        "//passes:legalize",
        "//passes:name_profile",
        "//passes:rename_regex",
        "//passes:rename_rules",
    ],
)

namekeep_fuzzer(
    name = "options_fuzzer",
    srcs = ["options_fuzzer.cc"],
    deps = [
        ":choices",
        ":chosen_options",
        ":fuzz_target",
        ":seed_models",
        "//converters/netdef",
        "//converters/netdef:netdef_text",
        "//converters/onnx",
        "//converters/text",
        "//converters/tflite",
        "//ir:diagnostic",
        "//ir:ids",
        "//ir:map_recorder",
        "//ir:module",
        "//ir:name_map",
        "//ir:walk",
        "//passes:anonymize",
        "//passes:autoname",
        "//passes:legalize",
        "//passes:name_check",
        "//passes:pass",
        "//passes:rename",
        "//passes:rename_rules",
        "//tests/support:ir_texts",
        "//tests/support:tflite_contents",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/types:span",
    ],
)
