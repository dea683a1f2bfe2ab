load("@rules_cc//cc:defs.bzl", "cc_binary")

package(default_visibility = ["//tests:__subpackages__"])

exports_files([
    "duplicate_names.onnx",
    "fix_names.cc",
])

cc_binary(
    name = "make_duplicate_names",
    srcs = ["make_duplicate_names.cc"],
    deps = [
        "//converters/onnx",
        "//ir",
    ],
)

cc_binary(
    name = "fix_names",
    srcs = ["fix_names.cc"],
    deps = ["//api"],
)
