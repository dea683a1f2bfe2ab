load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//:project"])

# It repeats the public headers of the targets below, so that a consumer may include
# them under clang's layering check.
namekeep_library(
    name = "ir",
    hdrs = glob(["*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        ":escape",
        ":internal",
    ],
)

# The same, with what only this project's layers may use.
namekeep_library(
    name = "internal",
    srcs = glob(["*/*.cc"]),
    hdrs = glob(
        ["**/*.h"],
        exclude = ["escape.h"],
    ),
    deps = [
        ":escape",
        "//support:arrays",
        "//support:status_macros",
        "//support:utf8",
    ],
)

# It knows nothing of models, so //support may use it.
namekeep_library(
    name = "escape",
    srcs = ["escape.cc"],
    hdrs = ["escape.h"],
    deps = ["//support:utf8"],
)
