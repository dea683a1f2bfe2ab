"""How a tensor's elements stand for reals, and what is lost in storing them."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
DType = np.dtype[Any]

_LARGE = 1 << 18


@functools.cache
def is_integer(dtype: DType) -> bool:
    return dtype.name.startswith(("int", "uint"))


@functools.cache
def is_real(dtype: DType) -> bool:
    return dtype.name.startswith(("float", "bfloat"))


def is_narrow(dtype: DType) -> bool:
    """Whether it is a float of fewer than 32 bits."""
    return dtype.itemsize < 4 and is_real(dtype)


def _info(dtype: DType) -> Any:  # noqa: ANN401  # ml_dtypes has no types for them.
    describe: Any = ml_dtypes.iinfo if is_integer(dtype) else ml_dtypes.finfo
    return describe(dtype)


@functools.cache
def limits_of(dtype: DType) -> tuple[float, float]:
    limits = _info(dtype)
    return float(limits.min), float(limits.max)


def _cast(data: Array, dtype: DType) -> Array:
    """NumPy converts half precision one element at a time."""
    if data.size > _LARGE and {data.dtype.char, dtype.char} == {"e", "f"}:
        from .runtimes.onnx_sessions import cast

        return cast(data, dtype)
    return data.astype(dtype)


def widened(data: Any) -> Any:  # noqa: ANN401  # Whatever a runtime gives.
    is_to_widen = isinstance(data, np.ndarray) and is_narrow(data.dtype)
    return _cast(data, np.dtype(np.float32)) if is_to_widen else data


def rounded(numbers: Array, dtype: DType) -> Array:
    """The nearest that the type holds."""
    if numbers.dtype == dtype:
        return numbers
    if is_integer(dtype) and is_real(numbers.dtype):
        whole = np.asarray(np.rint(numbers))
        return whole.clip(*limits_of(dtype), out=whole).astype(dtype)
    if is_narrow(dtype):
        least, most = limits_of(dtype)
        if not least <= numbers.min(initial=0) <= numbers.max(initial=0) <= most:
            numbers = np.where(np.isinf(numbers), numbers, numbers.clip(least, most))
    return _cast(numbers, dtype)


@dataclass(frozen=True, eq=False)
class Grid:
    """A real is `scale * (code - zero)`.

    There is one pair for the tensor, for each index of `axis`, or for each `block` along that.
    """

    scale: Array
    zero: Array
    axis: int = 0
    block: int = 0

    def spread(self, numbers: Array, shape: tuple[int, ...]) -> Array:
        """So that scales or zero points broadcast to a tensor of that shape."""
        numbers = numbers.astype(np.float32)
        if numbers.size == 1:
            return numbers.reshape([])
        axis = self.axis % len(shape)
        if not self.block:
            return numbers.reshape([-1 if each == axis else 1 for each in range(len(shape))])
        blocks = numbers.reshape([*shape[:axis], -1, *shape[axis + 1 :]])
        return blocks.take(np.arange(shape[axis]) // self.block, axis)

    def reals(self, codes: Array) -> Array:
        reals = codes.astype(np.float32)
        reals -= self.spread(self.zero, codes.shape)
        reals *= self.spread(self.scale, codes.shape)
        return reals

    def codes(self, reals: Array) -> Array:
        """Neither rounded nor clipped."""
        codes = np.asarray(widened(reals) / self.spread(self.scale, reals.shape), np.float32)
        codes += self.spread(self.zero, reals.shape)
        return codes


@dataclass(frozen=True, eq=False)
class Storage:
    """What limits the values of a tensor: a grid, or else a narrow float."""

    dtype: DType
    grid: Grid | None

    @functools.cached_property
    def key(self) -> tuple[object, ...]:
        """Equal for those that hold the same reals, as int8 and uint8 may."""
        ends = (float(f"{each:.5g}") for each in self.range)
        return self.dtype.itemsize, is_integer(self.dtype), *ends

    @functools.cached_property
    def range(self) -> tuple[float, float]:
        if not self.grid:
            return -math.inf, math.inf
        zero = self.grid.zero.astype(float)
        ends = np.array([(end - zero) * self.grid.scale for end in limits_of(self.dtype)])
        return float(ends.min()), float(ends.max())

    @property
    def step(self) -> float:
        """The largest, where steps are even."""
        return float(abs(self.grid.scale).max()) if self.grid and is_integer(self.dtype) else 0

    @property
    def precision(self) -> float:
        return 0 if is_integer(self.dtype) else float(_info(self.dtype).eps)

    def steps_for(self, shape: tuple[int, ...]) -> Array:
        """They broadcast to that shape. For floats, the least."""
        scale = abs(self.grid.spread(self.grid.scale, shape)) if self.grid else np.float32(1)
        least = 1 if is_integer(self.dtype) else _info(self.dtype).smallest_subnormal
        return np.asarray(scale * np.float32(least))

    def hold(self, reals: Array) -> Array:
        """The reals that come back."""
        if not self.grid:
            return np.asarray(widened(rounded(reals, self.dtype)))
        return self.grid.reals(rounded(self.grid.codes(reals), self.dtype))
