"""A SIMD value for Numba: 64 bytes of floats that `+ - * /` work on all at once.

The networks' loops are too short for the compiler to vectorise, so the kernels say it outright.
LLVM splits these values on processors with narrower registers. Plain numbers mix in freely.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.extending import lower_builtin, models, register_model, type_callable

from learners.kernels.arguments import LANE_BYTES
from learners.kernels.running import inline

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.count = dtype, LANE_BYTES * 8 // dtype.bitwidth
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _spread(context: Any, builder: Any, value: Any, kind: Any, lanes: Lanes) -> Any:
    """A value as lanes: itself, or a plain number repeated."""
    if kind == lanes:
        return value
    blank = ir.Constant(context.get_value_type(lanes), None)
    number = context.cast(builder, value, kind, lanes.dtype)
    first = builder.insert_element(blank, number, ir.IntType(32)(0))
    zeros = ir.Constant(ir.VectorType(ir.IntType(32), lanes.count), None)
    return builder.shuffle_vector(first, blank, zeros)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0]
    start = builder.gep(context.make_array(kind)(context, builder, args[0]).data, [args[1]])
    return builder.bitcast(start, context.get_value_type(Lanes(kind.dtype)).as_pointer())


def _llvm(builder: Any, name: str, result: Any, lanes: Lanes, *args: Any) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    full_name = f"llvm.{name}.v{lanes.count}f{lanes.dtype.bitwidth}"
    function = builder.module.declare_intrinsic(full_name, fnty=kind)
    return builder.call(function, args, fastmath=("reassoc", "nsz"))


@intrinsic
def lanes_in(typing: Any, array: Any) -> Any:
    """How many of an array's numbers fill the lanes. Unlike `itemsize`, the compiler knows it."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.get_constant(types.intp, Lanes(array.dtype).count)

    return types.intp(array), emit


@intrinsic
def load(typing: Any, array: Any, at: Any) -> Any:
    """The lanes that start at a flat position in a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return Lanes(array.dtype)(array, types.intp), emit


@intrinsic
def store(typing: Any, array: Any, at: Any, value: Any) -> Any:
    """Write lanes, or a number repeated, at a flat position in a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        lanes = _spread(context, builder, args[2], value, Lanes(array.dtype))
        builder.store(lanes, _address(context, builder, signature, args), align=4)

    return types.void(array, types.intp, value), emit


@intrinsic
def repeat(typing: Any, array: Any, at: Any) -> Any:
    """The number at a flat position in a contiguous array, in every lane."""
    lanes = Lanes(array.dtype)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        number = builder.load(builder.gep(data, [args[1]]))
        return _spread(context, builder, number, array.dtype, lanes)

    return lanes(array, types.intp), emit


@intrinsic
def total(typing: Any, lanes: Any) -> Any:
    """The sum of the lanes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        number = context.get_value_type(lanes.dtype)
        return _llvm(builder, "vector.reduce.fadd", number, lanes, number(0), args[0])

    return lanes.dtype(lanes), emit


@intrinsic
def root(typing: Any, lanes: Any) -> Any:
    """Each lane's square root."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _llvm(builder, "sqrt", args[0].type, lanes, args[0])

    return lanes(lanes), emit


def _define(build: Callable[..., Any], *functions: Any) -> None:
    """Let these functions take two sets of lanes, or lanes and a number, and `build` the result."""

    def result_type(left: Any, right: Any) -> Any:
        return next((kind for kind in (left, right) if isinstance(kind, Lanes)), None)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pairs = zip(args, signature.args, strict=True)
        left, right = (_spread(context, builder, *pair, signature.return_type) for pair in pairs)
        return build(builder, left, right)

    for function in functions:
        type_callable(function)(lambda typing: result_type)
        for kinds in (Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes):
            lower_builtin(function, *kinds)(emit)


def smaller(left: Any, right: Any) -> Any:
    """The smaller number in each lane. It exists only inside a kernel."""
    raise NotImplementedError


def larger(left: Any, right: Any) -> Any:
    """The larger number in each lane. It exists only inside a kernel."""
    raise NotImplementedError


_FUSED = ("contract",)  # A product and a sum may become one instruction.
_define(lambda builder, a, b: builder.fadd(a, b, flags=_FUSED), operator.add, operator.iadd)
_define(lambda builder, a, b: builder.fsub(a, b, flags=_FUSED), operator.sub, operator.isub)
_define(lambda builder, a, b: builder.fmul(a, b, flags=_FUSED), operator.mul, operator.imul)
_define(lambda builder, a, b: builder.fdiv(a, b, flags=_FUSED), operator.truediv)
_define(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), b, a), smaller)
_define(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), b, a), larger)


@inline
def tanh(x: Any) -> Any:
    """tanh to within 2e-12, with one division.

    With z = x / 4, the [5/5] Pade approximant of exp(z) is up / down, and so exp(2x) is
    (up / down)^8. Past 15, tanh is 1 to that precision.
    """
    z = larger(smaller(x, 15.0), -15.0) * 0.25
    square = z * z
    even = 1.0 + square * (1 / 9 + square * (1 / 1008))
    odd = z * (0.5 + square * (1 / 72 + square * (1 / 30240)))
    up, down = even + odd, even - odd
    for _ in range(3):
        up, down = up * up, down * down
    return (up - down) / (up + down)
