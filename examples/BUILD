load("@rules_cc//cc:defs.bzl", "cc_binary")

package(default_visibility = ["//tests:__subpackages__"])

exports_files(["duplicate_names.onnx"])

cc_binary(
    name = "make_duplicate_names",
    srcs = ["make_duplicate_names.cc"],
    deps = [
        "//converters/onnx",
        "//ir",
    ],
)
