# The layers. A target names the groups that may depend on it.

# The front ends use only what any other project may.
package_group(
    name = "project",
    packages = [
        "-//cli/...",
        "-//python/...",
        "//...",
    ],
)

# The only packages that may combine passes with converters.
package_group(
    name = "applications",
    packages = [
        "//api/...",
        "//bench/...",
        "//examples/...",
        "//fuzz/...",
        "//testing/...",
        "//tests/...",
    ],
)

exports_files(
    [
        "CONTRIBUTING.md",
        "LICENSE",
        "MODULE.bazel",
        "README.md",
        "bazelw",
    ],
    visibility = [
        ":applications",
        "//cli:__pkg__",
    ],
)
