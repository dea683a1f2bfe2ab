"""The dependencies of this project's own WORKSPACE."""

load(":python.bzl", "installed_nanobind")
load(":repositories.bzl", "declare_dependencies")

# buildifier: disable=unnamed-macro
def prefix_dependencies():
    """As `namekeep_deps`, with those of the tests, benchmarks and Python."""
    declare_dependencies(for_tests = True)
    installed_nanobind(name = "nanobind")
