# The C++ runtime alone. Upstream's build needs gRPC, Go, Node.js and Swift.

load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "flatbuffers",
    srcs = ["src/util.cpp"],
    hdrs = glob(["include/flatbuffers/*.h"]),
    includes = ["include"],
    visibility = ["//visibility:public"],
)
