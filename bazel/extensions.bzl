"""What namekeep needs under Bzlmod and does not take from the registry."""

load(":archives.bzl", "unpack_archive")
load(":licences.bzl", "licences")

_archive = repository_rule(
    implementation = lambda ctx: unpack_archive(ctx, ctx.attr.archive),
    attrs = {"archive": attr.string()},
)

def _archives_impl(_):
    # The registry's module stops Bazel 9.0 from resolving any build that
    # mentions it: the two want incompatible versions of rules_swift.
    _archive(name = "flatbuffers", archive = "flatbuffers")

    # The registry's module wants Bazel 7.6.
    _archive(name = "rapidjson", archive = "rapidjson")

    # The registry's module would also build the emitter, which is not used.
    _archive(name = "libyaml", archive = "libyaml")
    licences(name = "namekeep_licences")

archives = module_extension(
    implementation = _archives_impl,
    doc = "Declares `flatbuffers`, `libyaml` and `rapidjson`, which a root module may replace by `override_repo`.",
)
