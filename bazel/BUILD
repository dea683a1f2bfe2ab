exports_files(
    [
        "cache.sh",
        "environment.txt",
    ],
    visibility = ["//tests:__subpackages__"],
)
