"""Rules for models that are kept in a Bazel build; see docs/library.md."""

_FixedInfo = provider("Tells the models of a namekeep_fix from their data.", fields = ["data", "models"])

_OPTIONS_FOR_FILES = ["--dry-run", "--in-place", "--init-net", "--init-net-out", "--map-out", "--output", "-o"]

_MODEL_ATTRS = {
    "data": attr.label_list(
        allow_files = True,
        doc = "External data. A file named after a model is that model's alone.",
    ),
    "opts": attr.string_list(doc = "Further options for the command."),
    "srcs": attr.label_list(allow_files = True, allow_empty = False, mandatory = True, doc = "The models."),
    "_program": attr.label(default = "//cli:namekeep", executable = True, cfg = "exec"),
    "_script": attr.label(default = ":model_action.sh", allow_single_file = True),
}

def _place(file):
    """Where `file` lies in the source tree, whether or not it is generated."""
    path = file.short_path
    return "external/" + path[3:] if path.startswith("../") else path

def _output(ctx, folder, file, suffix = ""):
    package = "/".join([part for part in [ctx.label.workspace_root, ctx.label.package] if part])
    return ctx.actions.declare_file("%s/%s%s" % (folder, _place(file).removeprefix(package + "/"), suffix))

def _models(ctx):
    models = depset(transitive = [
        target[_FixedInfo].models if _FixedInfo in target else target[DefaultInfo].files
        for target in ctx.attr.srcs
    ]).to_list()
    if not models:
        fail("srcs holds no file")
    return models

def _data(ctx, models):
    fixed = [target[_FixedInfo].data for target in ctx.attr.srcs if _FixedInfo in target]
    is_model = {model: True for model in models}
    return [file for file in depset(ctx.files.data, transitive = fixed).to_list() if file not in is_model]

def _share_data(models, data):
    """Gives each file to the models that it is named after, else to those in the folders above it."""
    by_start, by_folder = {}, {}
    for model in models:
        place = _place(model)
        for start in [place, place.removesuffix(model.extension)]:
            by_start.setdefault(start, []).append(model)
        by_folder.setdefault(place.removesuffix(model.basename), []).append(model)
    shares = {model: {} for model in models}
    for file in data:
        starts = [_place(file)[:size] for size in range(len(_place(file)) + 1)]
        owners = [model for start in starts for model in by_start.get(start, [])]
        for model in owners or [model for start in starts for model in by_folder.get(start, [])]:
            shares[model][file] = True
    return {model: files.keys() for model, files in shares.items()}

def _run_on_model(ctx, command, model, data, outputs, opts):
    for option in opts:
        if option.partition("=")[0] in _OPTIONS_FOR_FILES:
            fail("opts may not hold %s: the rule chooses the files" % option)
    inputs = [model] + data
    arguments = ctx.actions.args()
    arguments.add_all([command, ctx.executable._program, str(len(inputs))])
    for file in inputs:
        if file.is_directory:
            fail("%s is a folder; list its files instead" % _place(file))
        arguments.add_all([file, _place(file)])
    ctx.actions.run(
        executable = ctx.file._script,
        arguments = [arguments.add_all(outputs + opts)],
        tools = [ctx.executable._program],
        inputs = inputs,
        outputs = outputs,
        mnemonic = "Namekeep" + command.capitalize(),
        progress_message = "namekeep %s %s" % (command, _place(model)),
        use_default_shell_env = True,
    )

def _check_test_impl(ctx):
    opts = (["--strict"] if ctx.attr.strict else []) + ctx.attr.opts
    if ctx.attr.profile:
        opts += ["--profile", ctx.attr.profile]
    sources = _models(ctx)
    reports = []
    for model, data in _share_data(sources, _data(ctx, sources)).items():
        reports.append(_output(ctx, ctx.label.name + ".reports", model, ".txt"))
        _run_on_model(ctx, "check", model, data, reports[-1:], opts)
    index = ctx.actions.declare_file(ctx.label.name + ".index")
    ctx.actions.write(index, "".join([report.short_path + "\n" for report in reports]))
    ctx.actions.expand_template(
        template = ctx.file._verdict,
        output = ctx.outputs.executable,
        substitutions = {"@INDEX@": index.short_path.replace("'", "'\\''")},
        is_executable = True,
    )
    return DefaultInfo(runfiles = ctx.runfiles(reports + [index]))

namekeep_check_test = rule(
    implementation = _check_test_impl,
    doc = "Fails if `namekeep check` finds errors in any model, or cannot read it.",
    test = True,
    attrs = _MODEL_ATTRS | {
        "profile": attr.string(doc = "A target that must accept every name, such as `c`."),
        "strict": attr.bool(doc = "Whether warnings fail the test too."),
        "_verdict": attr.label(default = ":check_verdict.sh", allow_single_file = True),
    },
)

def _fix_impl(ctx):
    sources = _models(ctx)
    all_data = _data(ctx, sources)
    models, maps, reports = [], [], []
    for model, data in _share_data(sources, all_data).items():
        models.append(_output(ctx, ctx.label.name, model))
        maps.append(_output(ctx, ctx.label.name, model, ".names.json"))
        reports.append(_output(ctx, ctx.label.name, model, ".txt"))
        _run_on_model(ctx, "fix", model, data, [reports[-1], models[-1], maps[-1]], ctx.attr.opts)

    # Copies, since the ONNX checker refuses data behind a link.
    copies = []
    for file in all_data:
        copies.append(_output(ctx, ctx.label.name, file))
        ctx.actions.run_shell(
            command = 'cp -L -- "$1" "$2"',
            arguments = [file.path, copies[-1].path],
            inputs = [file],
            outputs = copies[-1:],
            mnemonic = "NamekeepCopy",
            use_default_shell_env = True,
        )
    return [
        DefaultInfo(files = depset(models + copies), runfiles = ctx.runfiles(models + copies)),
        _FixedInfo(data = depset(copies), models = depset(models)),
        OutputGroupInfo(models = models, name_maps = maps, reports = reports),
    ]

namekeep_fix = rule(
    implementation = _fix_impl,
    doc = "Writes each model, repaired by `namekeep fix`, to NAME/ under its own path.",
    attrs = _MODEL_ATTRS,
)
