"""The headers of a Python, and the nanobind that is installed in it."""

visibility("//...")

_ASK = """\
import sys, sysconfig, nanobind
print(sysconfig.get_path("include"), nanobind.__path__[0], sep="\\n")
print(sys.version_info >= (3, 12) and not sysconfig.get_config_var("Py_GIL_DISABLED"))
"""

_BUILD = """\
load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "nanobind",
    srcs = ["nanobind/src/nb_combined.cpp"],
    hdrs = glob(["python/**/*.h", "nanobind/**/*.h"]),
    copts = ["-Os", "-fno-strict-aliasing", "-fvisibility=hidden"],
    defines = %r,
    includes = ["python", "nanobind/include", "nanobind/ext/robin_map/include"],
    linkstatic = True,
    textual_hdrs = glob(["nanobind/src/*.cpp"]),
    visibility = ["//visibility:public"],
)
"""

def _installed_nanobind_impl(ctx):
    python = ctx.getenv("NAMEKEEP_PYTHON", "python3")
    answer = ctx.execute([python, "-c", _ASK])
    if answer.return_code != 0:
        fail("%s has no nanobind. Build with `pip wheel .`, which brings it.\n%s" % (python, answer.stderr))
    headers, nanobind, has_stable_abi = answer.stdout.splitlines()
    if not ctx.path(headers + "/Python.h").exists:
        fail("%s/Python.h does not exist. Install Python's headers, such as Debian's python3-dev." % headers)

    # pip's environments are in /tmp, where links from the sandbox do not lead.
    for source, copy in (headers, "python"), (nanobind, "nanobind"):
        copying = ctx.execute(["cp", "-RL", source, copy])
        if copying.return_code != 0:
            fail(copying.stderr)
    ctx.file("BUILD", _BUILD % (["Py_LIMITED_API=0x030C0000"] if has_stable_abi == "True" else []))

installed_nanobind = repository_rule(
    implementation = _installed_nanobind_impl,
    doc = "Asks $NAMEKEEP_PYTHON. nanobind's own rules need rules_python, which a prefix lacks.",
)
