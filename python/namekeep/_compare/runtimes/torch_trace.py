"""Calls a PyTorch module, and records each operator that it runs. No exporter takes part."""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import inspect
import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch
from torch.utils import _pytree as pytree
from torch.utils._python_dispatch import TorchDispatchMode

from ..._results import Error

# The operator that gives a tensor what was written to another view of its memory.
OVERLAY = "overlay"
_MOST_NESTED = 8
Geometry = tuple[tuple[int, ...], tuple[int, ...], int]  # Sizes, strides and an offset.


@dataclass(frozen=True)
class Slot:
    """Stands for a tensor among an operator's arguments."""

    number: int


@dataclass(frozen=True)
class Constant:
    """Stands for one of the `torch` module's, which cannot be pickled."""

    name: str


class Operation(NamedTuple):
    op: str  # As "aten.add.Tensor".
    arguments: Any  # The positional ones and the keywords.
    results: list[int]
    path: str


@dataclass
class Call:
    """Tensors go by their numbers."""

    operations: list[Operation] = field(default_factory=list)
    names: dict[int, str] = field(default_factory=dict)  # Of inputs, weights and modules' results.
    inputs: dict[int, torch.Tensor] = field(default_factory=dict)
    weights: dict[int, torch.Tensor] = field(default_factory=dict)
    kinds: dict[str, str] = field(default_factory=dict)  # Each module's class, by its path.
    outputs: dict[int, torch.Tensor] = field(default_factory=dict)
    state: set[int] = field(default_factory=set)  # Outputs that an export may leave out.
    keys: dict[str, int] = field(default_factory=dict)  # Of the outputs that have one.


def tensors_in(tree: object) -> list[torch.Tensor]:
    return [each for each in pytree.tree_leaves(tree) if isinstance(each, torch.Tensor)]


def _returned(
    result: object, *, with_state: bool, key: str = "", depth: int = 0
) -> Iterator[tuple[str, torch.Tensor]]:
    """The tensors in it, with their keys. Those in other objects, such as a cache, are state."""
    members: Iterable[tuple[object, object]] = ()
    if isinstance(result, torch.Tensor):
        yield key, result
    elif isinstance(result, list | tuple):
        members = zip(getattr(result, "_fields", [""] * len(result)), result, strict=True)
    elif isinstance(result, Mapping):
        members = result.items()
    elif dataclasses.is_dataclass(result) or (with_state and not callable(result)):
        members = getattr(result, "__dict__", {}).items()
    for inner, each in members if depth < _MOST_NESTED else ():
        yield from _returned(each, with_state=with_state, key=str(inner), depth=depth + 1)


def _geometry(tensor: torch.Tensor) -> Geometry:
    return tuple(tensor.shape), tensor.stride(), int(tensor.storage_offset())


@dataclass
class _Known:
    number: int
    seen_writes: int


class _Recorder(TorchDispatchMode):
    supports_higher_order_operators = True

    def __init__(self, module: torch.nn.Module) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.call, self._count = Call(), 0
        self._known = torch.utils.weak.WeakTensorKeyDictionary()
        # By the address of a tensor's memory.
        self._writes: dict[int, list[tuple[int, Geometry]]] = collections.defaultdict(list)
        self._titles = {id(t): n for n, t in (*module.named_parameters(), *module.named_buffers())}
        self._open: list[tuple[str, int]] = []  # Modules, and the count as each was entered.
        self._calls = collections.Counter[str]()

    def _writes_to(self, tensor: torch.Tensor) -> list[tuple[int, Geometry]]:
        return self._writes[tensor.untyped_storage().data_ptr()]

    def bind(self, tensor: torch.Tensor) -> int:
        self._count += 1
        self._known[tensor] = _Known(self._count, len(self._writes_to(tensor)))
        return self._count

    def _record(self, op: str, arguments: object, results: list[torch.Tensor]) -> None:
        path = self._open[-1][0] if self._open else ""
        self.call.operations.append(Operation(op, arguments, [*map(self.bind, results)], path))

    def number_of(self, tensor: torch.Tensor) -> int:
        if tensor not in self._known:
            self.call.weights[number := self.bind(tensor)] = tensor
            self.call.names[number] = self._titles.get(id(tensor), f"constant#{number}")
        for written, place in self._writes_to(tensor)[self._known[tensor].seen_writes :]:
            old = Slot(self._known[tensor].number)
            self._record(OVERLAY, ((old, _geometry(tensor), Slot(written), place), {}), [tensor])
        return int(self._known[tensor].number)

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:  # noqa: ANN401
        if func is torch.ops.higher_order.cond:  # As with an `if`, only one branch runs.
            condition, if_true, if_false, operands = args
            with self:
                return (if_true if condition else if_false)(*operands)
        if isinstance(func, torch._ops.HigherOrderOperator):
            raise NotImplementedError(f"{func} calls other operators")
        given = args, kwargs or {}
        arguments = pytree.tree_map_only(torch.Tensor, lambda t: Slot(self.number_of(t)), given)
        arguments = pytree.tree_map_only(
            (torch.memory_format, torch.layout),
            lambda each: Constant(str(each).removeprefix("torch.")),
            arguments,
        )
        results = func(*args, **given[1])
        tensors = tensors_in(results)
        if func is torch.ops.aten.as_strided.default:  # It reads memory, and not a tensor.
            read = None, _geometry(results), arguments[0][0], _geometry(args[0])
            self._record(OVERLAY, (read, {}), tensors)
        elif tensors:
            self._record(str(func), arguments, tensors)
        for tensor in tensors:
            is_written = func._schema.is_mutable and any(tensor is t for t in tensors_in(given))
            if is_written and torch.Tag.inplace_view not in func.tags:
                self._writes_to(tensor).append((self._known[tensor].number, _geometry(tensor)))
                self._known[tensor].seen_writes += 1
        return results

    def enter(self, path: str) -> None:
        self._open.append((path, self._count))

    def leave(self, results: object) -> None:
        path, start = self._open[-1]
        for _, tensor in _returned(results, with_state=not path):
            if (number := self.number_of(tensor)) > start and number not in self.call.names:
                self._calls[title := path or "output"] += 1
                count = self._calls[title]
                self.call.names[number] = title if count == 1 else f"{title}#{count}"
        self._open.pop()


@contextlib.contextmanager
def _watching(module: torch.nn.Module, recorder: _Recorder) -> Iterator[None]:
    """In evaluation mode, as exporters have it."""
    with contextlib.ExitStack() as undo:
        # The fast path has nested tensors, and exporters do not take it either.
        attention = torch.backends.mha
        undo.callback(attention.set_fastpath_enabled, attention.get_fastpath_enabled())
        attention.set_fastpath_enabled(False)
        for path, each in module.named_modules():
            undo.callback(setattr, each, "training", each.training)
            each.training, recorder.call.kinds[path] = False, type(each).__name__
            if not isinstance(each, torch.jit.ScriptModule):
                undo.enter_context(
                    each.register_forward_pre_hook(lambda *_, p=path: recorder.enter(p))
                )
                undo.enter_context(each.register_forward_hook(lambda *got: recorder.leave(got[2])))
        yield


def _parameter_names(module: torch.nn.Module) -> Iterator[str]:
    """As PyTorch's exporter calls the positional arguments."""
    rest = "args"
    if not isinstance(module, torch.jit.ScriptModule):
        for each in inspect.signature(module.forward).parameters.values():
            if each.kind is each.VAR_POSITIONAL:
                rest = each.name
                break
            yield each.name
    yield from (f"{rest}_{place}" for place in itertools.count())


def _recorded(module: torch.nn.Module, sample: object) -> Call:
    if not isinstance(sample, tuple | Mapping):
        raise Error("a module's inputs are a tuple of arguments, or a mapping of keywords")
    sample = sample if isinstance(sample, tuple) else dict(sample)
    sample = pytree.tree_map(lambda x: torch.as_tensor(x) if hasattr(x, "shape") else x, sample)
    # The module may write to its arguments.
    copy = pytree.tree_map_only(torch.Tensor, lambda each: each.detach().clone(), sample)
    args, kwargs = (copy, {}) if isinstance(copy, tuple) else ((), copy)
    recorder = _Recorder(module)
    for name, value in (*zip(_parameter_names(module), args, strict=False), *kwargs.items()):
        # An exporter may make an input of a number.
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        tensors = [torch.tensor(value)] if is_number else tensors_in(value)
        for place, tensor in enumerate(tensors):
            recorder.call.inputs[number := recorder.bind(tensor)] = tensor.cpu().clone()
            recorder.call.names[number] = name if len(tensors) == 1 else f"{name}_{place}"
    with torch.no_grad(), _watching(module, recorder), recorder:
        recorder.enter("")
        results = module(*args, **kwargs)
        recorder.leave(results)
    call = recorder.call
    for key, tensor in _returned(results, with_state=True):
        call.keys[key] = number = recorder.number_of(tensor)
        call.outputs[number] = tensor.cpu()
    plain = {recorder.number_of(each) for _, each in _returned(results, with_state=False)}
    call.state = call.outputs.keys() - plain
    call.weights = {number: each.detach().cpu() for number, each in call.weights.items()}
    if not call.outputs:
        raise Error("the module returns no tensor")
    return call


def save_calls(module: Any, samples: list[object], path: str) -> None:  # noqa: ANN401
    if not samples:
        raise Error("a module needs `inputs`, such as `inputs=(x,)`")
    try:
        calls = [_recorded(module, each) for each in samples]
    except NotImplementedError as error:  # As for a sparse tensor.
        raise Error(f"the module's call cannot be recorded: {error}") from error
    torch.save(calls, path)
