load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//bazel:library.bzl", "namekeep_library")
load("//bazel:package.bzl", "static_protobuf")

# `pip wheel .` builds these, with a Python that has nanobind.

cc_binary(
    name = "extension.so",
    srcs = ["native/newer_runtime.cc"],
    linkopts = ["-Wl,--version-script=$(location native/exports.lds)"] + static_protobuf(),
    linkshared = True,
    tags = ["manual"],
    deps = [
        "native/exports.lds",
        ":native",
    ],
)

namekeep_library(
    name = "native",
    srcs = [
        "native/comparison.cc",
        "native/comparison.h",
        "native/interpreter.h",
        "native/module.cc",
        "native/onnx_ir_names.cc",
        "native/onnx_ir_names.h",
        "native/results.cc",
        "native/results.h",
    ],
    copts = ["-fvisibility=hidden"],
    tags = ["manual"],
    deps = [
        "//api",
        "//cli:main",
        "//converters/names:map_file",
        "//converters/text",
        "//dialects:quantization",
        "//ir",
        "//passes:autoname",
        "//passes:name_fix",
        "//passes:rename",
        "@nanobind",
    ],
    alwayslink = True,
)

genrule(
    name = "licences",
    srcs = ["@namekeep_licences//:all_files"],
    outs = ["licences.tar"],
    cmd = "tar --create --dereference --transform='s|.*/licences/||' --file=$@ $(SRCS)",
    tags = ["manual"],
)
