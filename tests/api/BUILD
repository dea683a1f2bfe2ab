load("//tests:test.bzl", "namekeep_test")
load(":checks.bzl", "compiled_headers", "public_surface")
load(":public.bzl", "PUBLIC_TARGETS")

package(default_testonly = True)

# The program is built from every library, so no new public one escapes this.
public_surface(
    name = "surface",
    found_out = "found.txt",
    listed = PUBLIC_TARGETS,
    listed_out = "listed.txt",
    roots = PUBLIC_TARGETS.keys(),
)

compiled_headers(
    name = "headers",
    targets = PUBLIC_TARGETS,
)

namekeep_test(
    name = "public_api_test",
    srcs = [
        "map_reversal_test.cc",
        "model_test.cc",
        "own_pass_test.cc",
        "public_api_test.cc",
    ],
    data = [
        "found.txt",
        "listed.txt",
        "//docs:library.md",
    ],
    deps = [
        ":headers",
        "//api",
        "//converters:formats",
        "//ir:escape",
        "//ir:internal",
        "//passes:rewriter",
        "//testing",
        "//tests/support:samples",
        "//tests/support:scratch_folder",
        "@abseil-cpp//absl/strings:strings",
    ],
)
