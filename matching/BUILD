load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//:applications"])

namekeep_library(
    name = "diff",
    srcs = ["diff.cc"],
    hdrs = ["diff.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":matcher",
        "//ir:internal",
        "//support:utf8",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "restore",
    srcs = ["restore.cc"],
    hdrs = ["restore.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":matcher",
        "//ir:escape",
        "//ir:internal",
        "//passes:name_check",
        "//passes:pass",
        "//passes:report",
        "//support:utf8",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "matcher",
    srcs = glob([
        "matcher/*.cc",
        "evidence/*.cc",
    ]),
    hdrs = glob([
        "matcher/*.h",
        "evidence/*.h",
    ]),
    deps = [
        "//ir:escape",
        "//ir:internal",
        "@abseil-cpp//absl/base:base",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/numeric:bits",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)
