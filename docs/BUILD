exports_files(
    glob(["*.md"]),
    visibility = ["//tests:__subpackages__"],
)

filegroup(
    name = "manual",
    srcs = glob([
        "*.md",
        "images/*",
    ]),
    visibility = [
        "//:applications",
        "//cli:__pkg__",
    ],
)
