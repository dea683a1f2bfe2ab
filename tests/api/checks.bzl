"""Holds the build to the list of public targets."""

load("@rules_cc//cc:defs.bzl", "cc_library")

_STANDARDS = ["c++17", "c++20"]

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

def _including(out, headers):
    lines = " ".join(["'#include \"namekeep/%s\"'" % header for header in headers])
    native.genrule(name = out + "_source", outs = [out], cmd = "printf '%s\\n' " + lines + " >$@")
    return out

def compiled_headers(name, targets):
    """Makes libraries that compile the headers.

    NAME has all in one file, as C++17 and as C++20. NAME_alone_c++17 and
    NAME_alone_c++20 have each in a file by itself, with its own target alone.

    Args:
      name: the first library's name.
      targets: label to headers.
    """
    paths = {
        label: ["%s/%s" % (label[2:].partition(":")[0], header) for header in headers]
        for label, headers in targets.items()
        if headers
    }
    alone = {label: [_including(path + ".cc", [path]) for path in own] for label, own in paths.items()}
    together = _including(name + ".cc", [path for own in paths.values() for path in own])
    for standard in _STANDARDS:
        options = {"copts": ["-std=" + standard, "-Wpedantic"], "linkstatic": True}
        cc_library(name = "%s_%s" % (name, standard), srcs = [together], deps = paths.keys(), **options)
        parts = {label: "%s_%s" % (label[2:].replace(":", "/"), standard) for label in alone}
        for label, sources in alone.items():
            cc_library(name = parts[label], srcs = sources, deps = [label], **options)
        native.filegroup(name = "%s_alone_%s" % (name, standard), srcs = parts.values())
    cc_library(name = name, deps = ["%s_%s" % (name, standard) for standard in _STANDARDS])
