"""Rules that pack the program for other machines, and install it."""

visibility("//...")

def _program_tarball_impl(ctx):
    arguments = ctx.actions.args()
    arguments.add_all([ctx.outputs.out, ctx.executable.program])
    for file in ctx.files.docs:
        path = file.short_path
        arguments.add_all([file, path.split("/", 2)[2] if path.startswith("../") else path])
    for file in ctx.files.licences:
        arguments.add_all([file, "third-party/" + file.path.rpartition("/licences/")[2]])
    ctx.actions.run(
        executable = ctx.file._script,
        arguments = [arguments],
        inputs = [ctx.executable.program] + ctx.files.docs + ctx.files.licences,
        outputs = [ctx.outputs.out],
        mnemonic = "NamekeepPack",
        use_default_shell_env = True,
    )

program_tarball = rule(
    implementation = _program_tarball_impl,
    attrs = {
        "docs": attr.label_list(allow_files = True),
        "licences": attr.label(),
        "out": attr.output(),
        "program": attr.label(executable = True, cfg = "target"),
        "_script": attr.label(default = ":pack.sh", allow_single_file = True),
    },
)

def _installer_impl(ctx):
    ctx.actions.expand_template(
        template = ctx.file._script,
        output = ctx.outputs.executable,
        substitutions = {"@TARBALL@": "%s/%s" % (ctx.workspace_name, ctx.file.tarball.short_path)},
        is_executable = True,
    )
    return DefaultInfo(runfiles = ctx.runfiles([ctx.file.tarball]))

installer = rule(
    implementation = _installer_impl,
    executable = True,
    attrs = {
        "tarball": attr.label(allow_single_file = True),
        "_script": attr.label(default = ":install.sh", allow_single_file = True),
    },
)

# buildifier: disable=unnamed-macro
def static_protobuf():
    """Options for the linker, since loading the shared library takes a quarter of a short run."""

    # In another project's build, protobuf may not be the prefix's.
    return [] if native.repo_name() else select({
        "//bazel:prefix_has_static_protobuf": [
            "-Wl,--as-needed",
            "-l:libprotobuf.a",
            "-l:libutf8_validity.a",
            "-labsl_die_if_null",
            # The loader looks for each symbol in this order, and these two have most.
            "-lstdc++",
            "-lc",
        ],
        "//conditions:default": [],
    })
