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
        "README.md",
        "bazelw",
    ],
    visibility = ["//tests:__subpackages__"],
)
