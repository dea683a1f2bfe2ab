load("//bazel:library.bzl", "namekeep_library")

namekeep_library(
    name = "dialects",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//:project"],
    deps = [
        "//ir:internal",
        "//support:wire",
    ],
)
