"""For projects that name namekeep in their WORKSPACE; see docs/library.md."""

load(":repositories.bzl", "declare_dependencies")

# buildifier: disable=unnamed-macro
def namekeep_deps(prefix = ""):
    """Declares what namekeep depends on and the workspace has not declared.

    Args:
      prefix: the absolute path of a folder whose include/ and lib/ hold the
        libraries. By default $NAMEKEEP_PREFIX. With neither, they are built
        from pinned archives.
    """
    if prefix and not prefix.startswith("/"):
        fail("namekeep_deps: prefix must be an absolute path, not %r" % prefix)
    declare_dependencies(prefix)
