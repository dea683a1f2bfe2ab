load("@rules_cc//cc:defs.bzl", "cc_library")
load("//bazel:library.bzl", "namekeep_library")
load("//testing:defs.bzl", "namekeep_pass_fuzzer")
load(":fuzzer.bzl", "namekeep_fuzzer")

namekeep_library(
    name = "fuzz_target",
    hdrs = ["fuzz_target.h"],
    visibility = ["//testing:__pkg__"],
)

cc_library(
    name = "libfuzzer_entry",
    srcs = ["libfuzzer_entry.cc"],
    visibility = ["//testing:__pkg__"],
    deps = [":fuzz_target"],
    alwayslink = True,
)

cc_library(
    name = "replay_main",
    srcs = ["replay_main.cc"],
    visibility = ["//testing:__pkg__"],
    deps = [":fuzz_target"],
    alwayslink = True,
)

namekeep_fuzzer(
    name = "onnx_fix_fuzzer",
    srcs = ["onnx_fix_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        ":inputs",
        "//converters/onnx",
        "//ir:internal",
        "//passes:name_check",
        "//passes:name_fix",
        "//passes:pass",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_fuzzer(
    name = "name_map_fuzzer",
    srcs = ["name_map_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        "//converters/names:map_file",
        "//converters/onnx",
        "//ir:internal",
        "//passes:anonymize",
        "//passes:name_check",
        "//passes:name_fix",
        "//passes:rename",
        "//passes:rename_rules",
        "//tests/support:promises",
        "//tests/support:samples",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_fuzzer(
    name = "side_file_fuzzer",
    srcs = ["side_file_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        "//converters/names:map_file",
        "//converters/names:remap",
        "//converters/onnx",
        "//ir:internal",
        "//passes:name_fix",
        "//passes:rename",
        "//passes:rename_rules",
        "//tests/support:samples",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@flatbuffers",
    ],
)

namekeep_fuzzer(
    name = "inference_fuzzer",
    srcs = ["inference_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        ":inputs",
        "//converters/onnx",
        "//converters/tflite",
        "//dialects",
        "//dialects:engine",
        "//dialects:inference",
        "//dialects:quantization",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_fuzzer(
    name = "interface_fuzzer",
    srcs = ["interface_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        ":inputs",
        "//converters/onnx",
        "//converters/tflite",
        "//ir:internal",
        "//passes:dead_code",
        "//passes:identity_elimination",
        "//passes:interface",
        "//passes:name_fix",
        "//passes:pass",
        "//passes:topological_sort",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_fuzzer(
    name = "onnx_rename_fuzzer",
    srcs = ["onnx_rename_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        ":inputs",
        "//converters/onnx",
        "//ir:internal",
        "//passes:anonymize",
        "//passes:autoname",
        "//passes:legalize",
        "//passes:name_profile",
        "//passes:pass",
        "//tests/support:promises",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_fuzzer(
    name = "tflite_fuzzer",
    srcs = ["tflite_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        ":inputs",
        "//converters/tflite",
        "//ir:internal",
        "//lowering:tfl_to_onnx",
        "//matching:diff",
        "//passes:anonymize",
        "//passes:name_check",
        "//passes:name_fix",
        "//passes:pass",
        "//passes:rename",
        "//passes:rename_rules",
        "//tests/support:promises",
        "//tests/support:samples",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_fuzzer(
    name = "safetensors_fuzzer",
    srcs = ["safetensors_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        "//converters/file",
        "//converters/safetensors",
        "//ir:internal",
        "//matching:diff",
        "//matching:restore",
        "//passes:anonymize",
        "//passes:name_fix",
        "//passes:rename",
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
        "//ir:escape",
        "//ir:internal",
        "//lowering:canon_to_onnx",
        "//lowering:nn_to_canon",
        "//lowering:tfl_to_nn",
        "//matching:diff",
        "//matching:restore",
        "//passes:dead_code",
        "//passes:identity_elimination",
        "//passes:name_fix",
        "//passes:normalize",
        "//passes:pass",
        "//passes:topological_sort",
        "//tests/support:samples",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_fuzzer(
    name = "netdef_fuzzer",
    srcs = ["netdef_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        ":inputs",
        "//converters/netdef",
        "//converters/netdef:netdef_text",
        "//converters/text",
        "//ir:internal",
        "//passes:name_fix",
        "//passes:rename",
        "//passes:rename_rules",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_fuzzer(
    name = "lowering_fuzzer",
    srcs = ["lowering_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        ":inputs",
        "//converters/onnx",
        "//converters/text",
        "//ir:internal",
        "//lowering:canon_to_onnx",
        "//lowering:nn_builder",
        "//lowering:nn_to_canon",
        "//lowering:tfl_to_onnx",
        "//passes:name_check",
        "//passes:name_fix",
    ],
)

namekeep_fuzzer(
    name = "nested_graph_fuzzer",
    srcs = ["nested_graph_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        ":inputs",
        "//converters/onnx",
        "//ir:internal",
        "//matching:diff",
        "//matching:restore",
        "//passes:name_fix",
        "//tests/support:promises",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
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

namekeep_fuzzer(
    name = "options_fuzzer",
    srcs = ["options_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        ":inputs",
        "//converters/netdef",
        "//converters/netdef:netdef_text",
        "//converters/onnx",
        "//converters/text",
        "//converters/tflite",
        "//ir:internal",
        "//passes:anonymize",
        "//passes:autoname",
        "//passes:legalize",
        "//passes:name_check",
        "//passes:pass",
        "//passes:rename",
        "//passes:rename_rules",
        "//tests/support:promises",
        "//tests/support:samples",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "inputs",
    testonly = True,
    srcs = [
        "added_errors.cc",
        "chosen_options.cc",
        "chosen_tfl_text.cc",
        "seed_models.cc",
    ],
    hdrs = [
        "added_errors.h",
        "chosen_options.h",
        "chosen_tfl_text.h",
        "seed_models.h",
    ],
    deps = [
        ":fuzz_target",
        "//ir:internal",
        "//passes:added_errors",
        "//passes:anonymize",
        "//passes:legalize",
        "//passes:name_profile",
        "//passes:rename_regex",
        "//passes:rename_rules",
        "//testing:fuzzing",
        "//tests/support:samples",
    ],
)

namekeep_pass_fuzzer(
    name = "edits_fuzzer",
    srcs = ["edits_fuzzer.cc"],
    engine = "$(fuzzing_engine)",
    deps = [
        "//ir",
        "//passes:pass",
    ],
)

namekeep_pass_fuzzer(
    name = "pipeline_fuzzer",
    srcs = ["pipeline_fuzzer.cc"],
    engine = "$(fuzzing_engine)",
    deps = [
        "//examples/fusions",
        "//passes:anonymize",
        "//passes:autoname",
        "//passes:dead_code",
        "//passes:identity_elimination",
        "//passes:legalize",
        "//passes:name_fix",
        "//passes:normalize",
        "//passes:pipeline",
        "//passes:rewriter",
        "//passes:topological_sort",
    ],
)

namekeep_fuzzer(
    name = "model_fuzzer",
    srcs = ["model_fuzzer.cc"],
    deps = [
        ":fuzz_target",
        "//api",
        "//converters/onnx",
        "//examples/fusions",
        "//ir",
        "//passes:rename",
        "//testing:fuzzing",
    ],
)
