# The layers. A target names the groups that may depend on it.

package_group(
    name = "project",
    packages = ["//..."],
)

# The only packages that may combine passes with converters.
package_group(
    name = "applications",
    packages = [
        "//bench/...",
        "//cli/...",
        "//examples/...",
        "//fuzz/...",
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
    visibility = [":applications"],
)
