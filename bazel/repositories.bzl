"""Declares dependencies in a WORKSPACE, leaving alone those that it has."""

load(":archives.bzl", "unpack_archive")
load(":installed.bzl", "wrap_installed")
load(":licences.bzl", "licences")
load(":used_targets.bzl", "USED_TARGETS")

visibility("//...")

_LIBRARIES = ["abseil-cpp", "cli11", "flatbuffers", "libyaml", "protobuf", "rapidjson", "re2"]

# What WORKSPACE files commonly call them. A second copy would clash with theirs
# at link time.
_OTHER_NAMES = {
    "abseil-cpp": "com_google_absl",
    "flatbuffers": "com_github_google_flatbuffers",
    "googletest": "com_google_googletest",
    "protobuf": "com_google_protobuf",
    "re2": "com_googlesource_code_re2",
}

def _dependency_impl(ctx):
    prefix = ctx.attr.prefix or ctx.getenv("NAMEKEEP_PREFIX")
    if not (prefix and ctx.attr.may_be_prebuilt and wrap_installed(ctx, ctx.name, prefix)):
        unpack_archive(ctx, ctx.name)

_dependency = repository_rule(
    implementation = _dependency_impl,
    attrs = {
        "may_be_prebuilt": attr.bool(),
        "prefix": attr.string(),
    },
)

def _forwarder_impl(ctx):
    for package, names in USED_TARGETS[ctx.name].items():
        ctx.file("./%s/BUILD" % package, "".join([
            'alias(name = "{0}", actual = "@{1}//{2}:{0}", visibility = ["//visibility:public"])\n'.format(name, ctx.attr.to, package)
            for name in names
        ]))

_forwarder = repository_rule(
    implementation = _forwarder_impl,
    attrs = {"to": attr.string()},
)

# buildifier: disable=unnamed-macro
def declare_dependencies(prefix = "", for_tests = False):
    """Declares each dependency that the workspace lacks.

    Args:
      prefix: where the libraries are installed. If empty, $NAMEKEEP_PREFIX; if
        that is empty too, they come from their archives.
      for_tests: whether to add those that only tests and benchmarks need.
    """
    renamed = {
        name: other
        for name, other in _OTHER_NAMES.items()
        if native.existing_rule(other) and not native.existing_rule(name)
    }
    for name, other in renamed.items():
        _forwarder(name = name, to = other)

    # From Bazel 8 on, Bazel's own defaults are new enough, and depend on each other.
    rules = ["bazel_skylib", "rules_cc", "rules_python"] if native.bazel_version.startswith("7.") else []
    libraries = [name for name in _LIBRARIES if not native.existing_rule(name)]

    # No program links these. //testing needs googletest.
    tools = [name for name in ["googletest"] + (["google_benchmark"] if for_tests else []) if name not in renamed]

    # Prebuilt, these would bring the prefix's abseil in beside the workspace's own.
    from_source = [] if "abseil-cpp" in libraries else ["protobuf", "re2"]
    for name in rules + libraries + tools:
        if not native.existing_rule(name):
            _dependency(
                name = name,
                may_be_prebuilt = name not in from_source,
                prefix = prefix,
                repo_mapping = {"@" + ours: "@" + theirs for ours, theirs in renamed.items()},
            )
    if not native.existing_rule("namekeep_licences"):
        prefixed = [name for name in libraries if name not in from_source]
        licences(name = "namekeep_licences", prefix = prefix, prefixed = prefixed, renamed = renamed)
