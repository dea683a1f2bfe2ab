load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_test")
load("//tests:test.bzl", "namekeep_test")

cc_test(
    name = "cases_test",
    size = "medium",
    srcs = ["run_cases.cc"],
    data = glob(["cases/*"]) + [
        "prelude.sh",
        ":make_model",
        "//:MODULE.bazel",
        "//:bazelw",
        "//bazel:cache.sh",
        "//bazel:environment.txt",
        "//cli:install",
        "//cli:namekeep",
        "//cli:tarball",
        "//examples:duplicate_names.onnx",
    ],
    deps = [
        "//tests/support:scratch_folder",
        "@abseil-cpp//absl/strings:strings",
        "@nlohmann_json//:json",
    ],
)

cc_binary(
    name = "make_model",
    testonly = True,
    srcs = ["make_model.cc"],
    deps = [
        "//tests/support:samples",
    ],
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
    ],
    deps = [
        "//tests/support:samples",
        "//tests/support:scratch_folder",
        "@abseil-cpp//absl/strings:strings",
    ],
)
