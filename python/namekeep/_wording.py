"""Puts the library's options and remedies in Python's terms."""

import functools
import keyword

from . import _native

_CALLS = {
    ("list", ""): "Model.names()",
    ("list", "interface"): "Model.names(interface=True)",
    ("opt", "list-passes"): "namekeep.passes()",
    ("", "output"): "Model.save()",
}
_ARGUMENTS = {
    "set": "names={OLD: NEW}",
    "pair": "names={OLD: NEW}",
    "set-input": "inputs={N: NEW}",
    "set-output": "outputs={N: NEW}",
    "input": "inputs=[NAME]",
    "output": "outputs=[NAME]",
    "axis": "axes",
    "size": "sizes={SYMBOL: N}",
    "type": "types={NAME: TYPE}",
}


def as_keyword(key: str) -> str:
    """The keyword argument for an option of the library."""
    return key.replace("-", "_") + ("_" if keyword.iskeyword(key) else "")


def as_key(name: str) -> str:
    """The option of the library for a keyword argument."""
    return name.removesuffix("_").replace("_", "-")


@functools.cache
def option_types() -> dict[str, str]:
    """What each option of the library takes, such as "flag" or "path"."""
    return _native.option_types()


@functools.lru_cache(maxsize=256)
def as_python(action: str, option: str, value: str) -> str:
    """A remedy as the call or the argument to write."""
    if (action, option) in _CALLS and not (option == "output" and value):
        return f"`{_CALLS[action, option]}`"
    if action == "opt":
        return f'`Model.run("{value}")`'
    argument = option and _argument(option, value)
    return f"`Model.{action}({argument})`" if action else f"`{argument}`"


def _argument(option: str, value: str) -> str:
    name = as_keyword(option)
    if option in _ARGUMENTS:
        return _ARGUMENTS[option]
    if option == "regex" and value:
        return f"regex=(r{value.replace(' ', ', ')})"
    if not value:
        return f"{name}=True" if option_types().get(option) == "flag" else name
    if value.isupper():
        return f"{name}={value}"
    return f"{name}=" + " | ".join(f'"{choice}"' for choice in value.split("|"))
