load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//:project"])

namekeep_library(
    name = "status_macros",
    hdrs = ["status_macros.h"],
    visibility = [
        "//:project",
        "//cli:__pkg__",
    ],
)

namekeep_library(
    name = "arrays",
    srcs = glob(["arrays/*.cc"]),
    hdrs = glob(["arrays/*.h"]),
    linkopts = ["-pthread"],
)

namekeep_library(
    name = "byte_scan",
    hdrs = ["text/byte_scan.h"],
    visibility = [
        "//:project",
        "//cli:__pkg__",
    ],
)

# Apart from :text, since //ir:escape needs it.
namekeep_library(
    name = "utf8",
    srcs = ["text/utf8.cc"],
    hdrs = [
        "text/plural.h",
        "text/utf8.h",
    ],
    deps = [":byte_scan"],
)

namekeep_library(
    name = "text",
    srcs = glob(
        ["text/*.cc"],
        exclude = ["text/utf8.cc"],
    ),
    hdrs = glob(
        ["text/*.h"],
        exclude = [
            "text/byte_scan.h",
            "text/plural.h",
            "text/utf8.h",
        ],
    ),
    deps = [
        ":status_macros",
        ":utf8",
        "//ir:escape",
        "@rapidjson",
    ],
)

namekeep_library(
    name = "file",
    srcs = glob(["file/*.cc"]),
    hdrs = glob(["file/*.h"]),
    deps = [
        ":arrays",
        ":status_macros",
        "//ir:escape",
    ],
)

namekeep_library(
    name = "wire",
    srcs = glob(["wire/*.cc"]),
    hdrs = glob(["wire/*.h"]),
)
