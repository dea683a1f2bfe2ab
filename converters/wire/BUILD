load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = [
    "//:applications",
    "//converters:__subpackages__",
])

namekeep_library(
    name = "emitter",
    srcs = ["emitter.cc"],
    hdrs = ["emitter.h"],
    deps = [
        ":field",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

namekeep_library(
    name = "field",
    srcs = ["field.cc"],
    hdrs = ["field.h"],
    deps = [
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "rewriter",
    srcs = ["rewriter.cc"],
    hdrs = ["rewriter.h"],
    deps = [
        ":emitter",
        ":field",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "validator",
    srcs = ["validator.cc"],
    hdrs = ["validator.h"],
    deps = [
        ":field",
        "//ir:size_limits",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "encode",
    hdrs = ["encode.h"],
    deps = [
        ":emitter",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)
