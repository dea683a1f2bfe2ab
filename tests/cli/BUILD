load("//tests:test.bzl", "namekeep_test")

namekeep_test(
    name = "cli_test",
    srcs = ["cli_test.cc"],
    data = ["//cli:namekeep"],
    deps = [
        "//tests/support:onnx_bytes",
        "//tests/support:program_fixture",
        "//tests/support:scratch_folder",
        "@nlohmann_json//:json",
    ],
)

namekeep_test(
    name = "readme_test",
    srcs = ["readme_test.cc"],
    data = [
        "//:README.md",
        "//cli:install",
        "//cli:namekeep",
        "//examples:duplicate_names.onnx",
        "//examples:fix_names",
        "//examples:fix_names.cc",
        "//examples:make_duplicate_names",
    ],
    deps = [
        "//tests/support:code_blocks",
        "//tests/support:scratch_folder",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_test(
    name = "bazelw_test",
    srcs = ["bazelw_test.cc"],
    data = [
        "//:bazelw",
        "//bazel:cache.sh",
        "//bazel:environment.txt",
    ],
    deps = ["//tests/support:scratch_folder"],
)

namekeep_test(
    name = "rename_cli_test",
    srcs = ["rename_cli_test.cc"],
    data = ["//cli:namekeep"],
    deps = [
        "//tests/support:onnx_bytes",
        "//tests/support:program_fixture",
        "//tests/support:scratch_folder",
        "@nlohmann_json//:json",
    ],
)

namekeep_test(
    name = "recipes_test",
    srcs = ["recipes_test.cc"],
    data = [
        "//:README.md",
        "//cli:namekeep",
        "//docs:recipes.md",
    ],
    deps = [
        "//tests/support:code_blocks",
        "//tests/support:onnx_bytes",
        "//tests/support:program_fixture",
        "//tests/support:scratch_folder",
        "//tests/support:tflite_bytes",
        "//tests/support:tflite_cases",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_test(
    name = "tflite_cli_test",
    srcs = ["tflite_cli_test.cc"],
    data = ["//cli:namekeep"],
    deps = [
        "//converters/tflite",
        "//ir:module",
        "//ir:name_map",
        "//tests/support:program_fixture",
        "//tests/support:scratch_folder",
        "//tests/support:status_checks",
        "//tests/support:tflite_bytes",
        "//tests/support:tflite_cases",
        "//tests/support:tflite_contents",
        "//tests/support:zip_bytes",
    ],
)

namekeep_test(
    name = "convert_cli_test",
    srcs = ["convert_cli_test.cc"],
    data = ["//cli:namekeep"],
    deps = [
        "//tests/support:netdef_cases",
        "//tests/support:onnx_bytes",
        "//tests/support:program_fixture",
        "//tests/support:scratch_folder",
    ],
)

namekeep_test(
    name = "lowering_cli_test",
    srcs = ["lowering_cli_test.cc"],
    data = ["//cli:namekeep"],
    deps = [
        "//tests/support:program_fixture",
        "//tests/support:tflite_bytes",
        "//tests/support:tflite_cases",
    ],
)

namekeep_test(
    name = "diff_cli_test",
    srcs = ["diff_cli_test.cc"],
    data = ["//cli:namekeep"],
    deps = [
        "//tests/support:onnx_bytes",
        "//tests/support:program_fixture",
        "@nlohmann_json//:json",
    ],
)

namekeep_test(
    name = "write_faults_test",
    srcs = ["write_faults_test.cc"],
    data = ["//cli:namekeep"],
    deps = [
        "//converters/onnx",
        "//ir:module",
        "//tests/support:onnx_bytes",
        "//tests/support:program_fixture",
        "//tests/support:status_checks",
        "@abseil-cpp//absl/status:status",
    ],
)

namekeep_test(
    name = "check_many_test",
    srcs = ["check_many_test.cc"],
    data = ["//cli:namekeep"],
    deps = [
        "//cli:ordered_work",
        "//tests/support:onnx_bytes",
        "//tests/support:program_fixture",
        "//tests/support:tflite_cases",
        "@abseil-cpp//absl/strings:strings",
        "@nlohmann_json//:json",
    ],
)

namekeep_test(
    name = "install_test",
    srcs = ["install_test.cc"],
    data = [
        "//:MODULE.bazel",
        "//cli:install",
        "//cli:tarball",
        "//examples:duplicate_names.onnx",
    ],
    deps = [
        "//tests/support:scratch_folder",
    ],
)
