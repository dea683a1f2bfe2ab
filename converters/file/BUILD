load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = [
    "//:applications",
    "//converters:__subpackages__",
])

namekeep_library(
    name = "descriptor",
    hdrs = ["descriptor.h"],
)

namekeep_library(
    name = "input_file",
    srcs = ["input_file.cc"],
    hdrs = ["input_file.h"],
    deps = [
        ":descriptor",
        ":path_error",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "output_file",
    srcs = ["output_file.cc"],
    hdrs = ["output_file.h"],
    deps = [
        ":descriptor",
        ":input_file",
        ":output_target",
        ":path_error",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "output_target",
    srcs = ["output_target.cc"],
    hdrs = ["output_target.h"],
    deps = [
        ":path_error",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "path_error",
    hdrs = ["path_error.h"],
    deps = [
        "//ir:escape",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "side_files",
    srcs = ["side_files.cc"],
    hdrs = ["side_files.h"],
    deps = [
        ":input_file",
        ":output_file",
        ":output_target",
        ":path_error",
        "//ir:diagnostic",
        "//ir:escape",
        "//ir:status_macros",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "sniff",
    srcs = ["sniff.cc"],
    hdrs = ["sniff.h"],
    deps = [
        "//ir:utf8",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "sharing_limit",
    hdrs = ["sharing_limit.h"],
    deps = [
        "@abseil-cpp//absl/container:flat_hash_set",
    ],
)

namekeep_library(
    name = "side_data",
    srcs = ["side_data.cc"],
    hdrs = ["side_data.h"],
    deps = [
        ":input_file",
        ":sharing_limit",
        ":side_files",
        "//ir:escape",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "model_io",
    srcs = ["model_io.cc"],
    hdrs = ["model_io.h"],
    deps = [
        ":input_file",
        ":output_file",
        ":output_target",
        ":side_data",
        ":side_files",
        ":write_options",
        "//ir:diagnostic",
        "//ir:status_macros",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "write_options",
    hdrs = ["write_options.h"],
    deps = [
        "//ir:diagnostic",
        "@abseil-cpp//absl/status:status",
    ],
)

namekeep_library(
    name = "text_place",
    srcs = ["text_place.cc"],
    hdrs = ["text_place.h"],
    deps = [
        "//ir:escape",
        "//ir:utf8",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "unicode",
    srcs = ["unicode.cc"],
    hdrs = ["unicode.h"],
    deps = [
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)
