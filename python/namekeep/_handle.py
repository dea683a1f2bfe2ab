"""Lets one call at a time reach a native model."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Generic, TypeVar

from . import _native
from ._results import Error, Report

Native = TypeVar("Native")


class Turns(Generic[Native]):
    def __init__(self, model: Native) -> None:
        self._model = model
        # A call from within a callback must fail, and not wait for ever.
        self._lock = threading.RLock()
        self._is_busy = False

    @contextmanager
    def using(self) -> Iterator[Native]:
        with self._lock:
            if self._is_busy:
                raise Error("a model cannot be used by a function that one of its passes calls")
            try:
                self._is_busy = True
                yield self._model
            finally:
                self._is_busy = False


class Handle(Turns[_native.Model]):
    def __init__(self, model: _native.Model) -> None:
        super().__init__(model)
        self._unlisted: Callable[[], Report | None] = lambda: None

    def run(self, edit: Callable[[_native.Model], Report]) -> Report:
        with self._lock:
            self._list_renames()  # Afterwards it would be too late.
            with self.using() as model:
                report = edit(model)
            if vars(report)["renames"] is None:
                del vars(report)["renames"]
                vars(report)["_list_renames"] = self._list_renames
                self._unlisted = weakref.ref(report)
            return report

    def _list_renames(self) -> None:
        with self.using() as model:
            report = self._unlisted()
            if report is not None and "renames" not in vars(report):
                vars(report)["renames"] = model.last_renames()
                del vars(report)["_list_renames"]

    @contextmanager
    def beside(self, other: Handle) -> Iterator[_native.Model]:
        """Holds both, always in one order, and gives the other's model."""
        with ExitStack() as held:
            for handle in sorted((self, other), key=id):
                held.enter_context(handle._lock)
            yield self._model if other is self else held.enter_context(other.using())
