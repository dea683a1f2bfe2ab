load("@namekeep//testing:defs.bzl", "namekeep_pass_fuzzer")
load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

cc_library(
    name = "fusions",
    srcs = ["fusions.cc"],
    hdrs = ["fusions.h"],
    linkstatic = True,
    visibility = ["//:__subpackages__"],
    deps = ["@namekeep//passes:rewriter"],
)

cc_binary(
    name = "opt",
    srcs = ["opt.cc"],
    visibility = ["//:__subpackages__"],
    deps = [
        ":fusions",
        "@namekeep//api",
        "@namekeep//cli:main",
    ],
)

cc_test(
    name = "fusions_test",
    size = "small",
    srcs = ["fusions_test.cc"],
    linkstatic = True,
    deps = [
        ":fusions",
        "@namekeep//testing",
        "@namekeep//testing:gtest_main",
    ],
)

namekeep_pass_fuzzer(
    name = "fuzzer",
    srcs = ["fuzzer.cc"],
    deps = [":fusions"],
)
