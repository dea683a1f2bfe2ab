load("@rules_cc//cc:defs.bzl", "cc_library")
load("//bazel:library.bzl", "namekeep_library")

package(
    default_testonly = True,
    default_visibility = ["//visibility:private"],
)

namekeep_library(
    name = "testing",
    srcs = ["pass_testing.cc"],
    hdrs = [
        "pass_testing.h",
        "status_matchers.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//converters/text",
        "//dialects",
        "//dialects:rules",
        "//ir",
        "//passes:pass",
        "//passes:pipeline",
        "//support:status_macros",
        "@googletest//:gtest",
    ],
)

# For a project that does not name googletest itself.
cc_library(
    name = "gtest_main",
    visibility = ["//visibility:public"],
    deps = ["@googletest//:gtest_main"],
)

# Apart from :testing, since a fuzzer needs no googletest.
namekeep_library(
    name = "fuzzing",
    srcs = [
        "pass_fuzzing.cc",
        "random_module.cc",
    ],
    hdrs = [
        "choices.h",
        "pass_fuzzing.h",
        "random_module.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//converters/names:map_file",
        "//converters/onnx",
        "//ir",
        "//passes:name_check",
        "//passes:name_fix",
        "//passes:pass",
        "//passes:pipeline",
        "//passes:rewriter",
        "//passes:topological_sort",
        "//support:status_macros",
    ],
)

cc_library(
    name = "pass_fuzz_target",
    srcs = ["pass_fuzz_target.cc"],
    linkstatic = True,
    deps = [
        ":fuzzing",
        "//converters/onnx",
        "//converters/text",
        "//fuzz:fuzz_target",
        "//passes:name_fix",
    ],
    alwayslink = True,
)

# These two are for the macro in defs.bzl.
cc_library(
    name = "libfuzzer_main",
    visibility = ["//visibility:public"],
    deps = [
        ":pass_fuzz_target",
        "//fuzz:libfuzzer_entry",
    ],
)

cc_library(
    name = "replay_main",
    visibility = ["//visibility:public"],
    deps = [
        ":pass_fuzz_target",
        "//fuzz:replay_main",
    ],
)
