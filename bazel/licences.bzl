"""Gathers the licences of the libraries that the program is linked with."""

load(":archives.bzl", "ARCHIVES")

visibility("//...")

def _from_sources(ctx, name):
    repository = ctx.attr.renamed.get(name, name)
    root = ctx.path(Label("@%s//:%s" % (repository, ARCHIVES[name].licences[0]))).dirname

    # A version of the consumer's choice may lack all but the first.
    for index, file in enumerate(ARCHIVES[name].licences):
        if index == 0 or root.get_child(file).exists:
            ctx.symlink(root.get_child(file), "licences/%s/%s" % (name, file))

def _licences_impl(ctx):
    prefix = ctx.attr.prefix or (ctx.getenv("NAMEKEEP_PREFIX") if ctx.attr.prefixed else None)
    for name, archive in ARCHIVES.items():
        if archive.licences and not (prefix and name in ctx.attr.prefixed):
            _from_sources(ctx, name)
    if prefix:
        folder = ctx.path(prefix + "/share/licenses")
        missing = [name for name in ctx.attr.prefixed if ARCHIVES[name].licences and not folder.get_child(name).exists]
        if missing:
            fail("%s lacks a folder with the licence of: %s. See docs/building.md." % (folder, ", ".join(missing)))

        # The last three are the prefix's own run-time libraries, where it has them.
        for name in [name for name in ctx.attr.prefixed if ARCHIVES[name].licences] + ["gcc-libs", "libstdc++", "zlib"]:
            if folder.get_child(name).exists:
                ctx.symlink(folder.get_child(name), "licences/" + name)
    ctx.file("BUILD", """\
filegroup(name = "all_files", srcs = glob(["licences/**"]), visibility = ["//visibility:public"])
""")

licences = repository_rule(
    implementation = _licences_impl,
    attrs = {
        "prefix": attr.string(),
        "prefixed": attr.string_list(doc = "The libraries that come from the prefix, if there is one."),
        "renamed": attr.string_dict(doc = "Our name for a repository to the consumer's."),
    },
)
