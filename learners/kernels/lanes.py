"""A SIMD value for Numba: 64 bytes of floats that `+ - * /` work on all at once.

The networks' loops are too short for the compiler to vectorise, so the kernels say it outright.
LLVM splits these values on processors with narrower registers. Plain numbers mix in freely.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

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
    function = cgutils.get_or_insert_function(builder.module, kind, full_name)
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


def _binary(build: Any) -> Any:
    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        lanes = left if isinstance(left, Lanes) else right

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            pairs = zip(args, signature.args, strict=True)
            return build(builder, *(_spread(context, builder, *pair, lanes) for pair in pairs))

        return lanes(left, right), emit

    return apply


def _define(instruction: str, *operators: Any) -> None:
    apply = _binary(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"]))

    def choose(left: Any, right: Any) -> Any:
        def implementation(left: Any, right: Any) -> Any:
            return apply(left, right)

        return implementation if isinstance(left, Lanes) or isinstance(right, Lanes) else None

    for one in operators:
        overload(one, jit_options={"forceinline": True})(choose)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub, operator.isub)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv)
smaller = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), b, a))
larger = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), b, a))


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
