load("@rules_cc//cc:defs.bzl", "cc_binary")

# What each release showed and wrote, which must go on working. Never edit it.
filegroup(
    name = "releases",
    srcs = glob(["*/*"]) + [
        ":fix_names_0.1.0",
        ":fix_names_0.2.0",
    ],
    visibility = ["//tests:__subpackages__"],
)

cc_binary(
    name = "fix_names_0.1.0",
    srcs = ["0.1.0/fix_names.cc"],
    deps = [
        "//converters/onnx",
        "//passes:name_fix",
    ],
)

cc_binary(
    name = "fix_names_0.2.0",
    srcs = ["0.2.0/fix_names.cc"],
    deps = ["//api"],
)
