"""The dependencies of this project's own WORKSPACE."""

load(":repositories.bzl", "declare_dependencies")

# buildifier: disable=unnamed-macro
def prefix_dependencies():
    """As `namekeep_deps`, with those of the tests and benchmarks."""
    declare_dependencies(for_tests = True)
