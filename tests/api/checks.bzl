"""Holds the build to the list of public targets."""

load("@rules_cc//cc:defs.bzl", "cc_library")

_SurfaceInfo = provider("The public targets that a target is built from.", fields = ["lines"])

def _line(label, headers):
    return " ".join([label] + sorted(headers))

def _surface_impl(target, ctx):
    if target.label.workspace_name:
        return _SurfaceInfo(lines = depset())
    attr = ctx.rule.attr
    own = []
    if any([label.package == "visibility" and label.name == "public" for label in attr.visibility]):
        headers = [file.basename for file in getattr(ctx.rule.files, "hdrs", [])]
        own = [_line("//%s:%s" % (target.label.package, target.label.name), headers)]
    below = [dep[_SurfaceInfo].lines for dep in getattr(attr, "deps", []) if _SurfaceInfo in dep]
    return _SurfaceInfo(lines = depset(own, transitive = below))

_surface = aspect(implementation = _surface_impl, attr_aspects = ["deps"])

def _public_surface_impl(ctx):
    found = depset(transitive = [root[_SurfaceInfo].lines for root in ctx.attr.roots]).to_list()
    listed = [_line(label, headers) for label, headers in ctx.attr.listed.items()]
    for output, lines in [(ctx.outputs.found_out, found), (ctx.outputs.listed_out, listed)]:
        ctx.actions.write(output, "".join([line + "\n" for line in sorted(lines)]))

public_surface = rule(
    implementation = _public_surface_impl,
    doc = "Writes the public targets and headers, as they are and as they are listed.",
    attrs = {
        "found_out": attr.output(),
        "listed": attr.string_list_dict(),
        "listed_out": attr.output(),
        "roots": attr.label_list(aspects = [_surface]),
    },
)

def headers_compiled_alone(name, targets):
    """A library in which each header is a file by itself, as C++17 and as C++20.

    Args:
      name: the library's name.
      targets: label to headers. Each header is compiled with its target alone.
    """
    libraries = []
    for label, headers in targets.items():
        package = label[2:].partition(":")[0]
        sources = []
        for header in headers:
            sources.append("%s/%s.cc" % (package, header))
            native.genrule(
                name = sources[-1] + "_source",
                outs = sources[-1:],
                cmd = "echo '#include \"namekeep/%s/%s\"' >$@" % (package, header),
            )
        for standard in ["c++17", "c++20"] if headers else []:
            libraries.append("%s_%s" % (label[2:].replace(":", "/"), standard))
            cc_library(
                name = libraries[-1],
                srcs = sources,
                copts = ["-std=" + standard, "-Wpedantic"],
                linkstatic = True,
                deps = [label],
            )
    cc_library(name = name, deps = libraries)
