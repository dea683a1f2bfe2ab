load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_test")
load("//tests:test.bzl", "namekeep_test")

cc_test(
    name = "cases_test",
    size = "medium",
    srcs = ["run_cases.cc"],
    data = glob(["cases/*"]) + [
        "prelude.sh",
        ":make_model",
        ":own_format",
        "//:MODULE.bazel",
        "//:bazelw",
        "//bazel:cache.sh",
        "//bazel:environment.txt",
        "//cli:install",
        "//cli:namekeep",
        "//cli:tarball",
        "//examples:duplicate_names.onnx",
        "//examples/fusions:opt",
        "//tests/releases",
    ],
    deps = [
        "//tests/support:scratch_folder",
        "@abseil-cpp//absl/strings:strings",
        "@rapidjson",
    ],
)

# A link to the consumer example's.
cc_binary(
    name = "own_format",
    testonly = True,
    srcs = ["own_format.cc"],
    deps = [
        "//api",
        "//converters:format",
        "//converters:formats",
        "//ir:escape",
        "//ir:internal",
    ],
)

cc_binary(
    name = "make_model",
    testonly = True,
    srcs = ["make_model.cc"],
    deps = ["//tests/support:samples"],
)

namekeep_test(
    name = "manual_test",
    srcs = [
        "readme_test.cc",
        "recipes_test.cc",
    ],
    data = [
        "//:README.md",
        "//cli:install",
        "//cli:namekeep",
        "//docs:recipes.md",
        "//examples:duplicate_names.onnx",
        "//examples:fix_names",
        "//examples:fix_names.cc",
        "//examples:make_duplicate_names",
        "//tests/releases",
    ],
    deps = [
        "//tests/support:samples",
        "//tests/support:scratch_folder",
        "@abseil-cpp//absl/strings:strings",
    ],
)
