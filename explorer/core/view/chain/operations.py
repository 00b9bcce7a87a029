"""The tables of the methods and functions that are worked out."""

import re
from functools import partial

from explorer.core.symbolic import Expr
from explorer.core.view.chain.arguments import Operation
from explorer.core.view.chain.steps import arrays, computed, constructors, copies, dims, operators, slices
from explorer.core.view.chain.steps import reshape as reshapes
from explorer.core.view.chain.steps.tensor import Sizes, Tensor, Word


def _all(names: str, operation: Operation) -> dict[str, Operation]:
    return dict.fromkeys(names.split(), operation)


def _size(tensor: Tensor, dim: int | None = None) -> Expr | Sizes:
    return tensor.sizes if dim is None else tensor.sizes[tensor.real_dim(dim)]


def _stride(tensor: Tensor, dim: int | None = None) -> Expr | Sizes:
    return tensor.view.strides if dim is None else tensor.view.strides[tensor.real_dim(dim)]


def _rank(tensor: Tensor) -> int:
    return tensor.rank


def _element_count(tensor: Tensor) -> Expr:
    return tensor.element_count


def _dtype(tensor: Tensor) -> str:
    return f"torch.{tensor.dtype}"


def _type_as(tensor: Tensor, other: Tensor) -> Tensor:
    return copies.to(tensor, other)


# Steps that rearrange a tensor, and so show that an unknown value is one.
VIEW_STEPS: dict[str, Operation] = {
    "permute": dims.permute,
    **_all("transpose swapdims", dims.transpose),
    "swapaxes": dims.swapaxes,
    "t": dims.transpose_matrix,
    **_all("movedim moveaxis", dims.movedim),
    "squeeze": dims.squeeze,
    "unsqueeze": dims.unsqueeze,
    **_all("expand broadcast_to", dims.expand),
    "expand_as": dims.expand_as,
    "select": slices.select,
    "narrow": slices.narrow,
    "slice": slices.aten_slice,
    "chunk": slices.chunk,
    **_all("split split_with_sizes", slices.split),
    "tensor_split": slices.tensor_split,
    "unbind": slices.unbind,
    "unfold": slices.unfold,
    "diagonal": slices.diagonal,
    "as_strided": slices.as_strided,
    **_all("view _unsafe_view", reshapes.view),
    "view_as": reshapes.view_as,
    "reshape": reshapes.reshape,
    "reshape_as": reshapes.reshape_as,
    "flatten": reshapes.flatten,
    "unflatten": reshapes.unflatten,
    "contiguous": copies.contiguous,
    "ravel": copies.ravel,
    "repeat": copies.repeat,
    "tile": copies.tile,
}
_CASTS = ("float", "double", "half", "bfloat16", "short", "int", "long", "bool", "char", "byte", "cfloat")
# Steps that keep the sizes. A module has the first of these too.
MOVES: dict[str, Operation] = {
    "to": copies.to,
    **{name: partial(copies.to, dtype=Word(f"torch.{name}")) for name in _CASTS},
    **{name: partial(copies.to_device, name) for name in ("cpu", "cuda", "npu", "xpu")},
    **_all("type convert_element_type", copies.to_dtype),
    "type_as": _type_as,
    "_to_copy": copies.to_copy,
    **_all("clone lift_fresh_copy", copies.clone),
    **_all("detach alias pin_memory", copies.unchanged),
    "numpy": arrays.as_array,
}
_FLOAT_FUNCTIONS = "exp exp2 expm1 log log2 log10 log1p sqrt rsqrt reciprocal sin cos tan tanh sigmoid erf"
_ELEMENTWISE: dict[str, Operation] = {
    **_all("add sub subtract rsub mul multiply pow power floor_divide remainder fmod mod", computed.arithmetic),
    **_all("maximum minimum bitwise_and bitwise_or bitwise_xor", computed.arithmetic),
    **_all("div divide true_divide", computed.divide),
    **_all("eq ne lt le gt ge logical_and logical_or", computed.compare),
    **_all("abs neg negative sign square floor ceil round trunc bitwise_not nan_to_num", computed.unary),
    **_all("relu relu6 leaky_relu elu gelu silu softplus mish hardswish hardtanh clamp_min clamp_max", computed.unary),
    **_all(_FLOAT_FUNCTIONS, computed.unary_float),
    **_all("isnan isinf isfinite logical_not", computed.unary_test),
    **_all("clamp clip", computed.clamp),
}
_REDUCTIONS: dict[str, Operation] = {
    **_all("sum prod", computed.summed),
    **_all("mean logsumexp", computed.averaged),
    **_all("any all", computed.any_true),
    **_all("argmax argmin", computed.argmax),
    **_all("amax amin", computed.reduced),
}
_CALLS: dict[str, Operation] = {
    "gather": operators.gather,
    "take_along_dim": operators.take_along_dim,
    "index_select": operators.index_select,
    "take": operators.take,
    "roll": operators.roll,
}
_QUERIES: dict[str, Operation] = {
    **_all("size sym_size", _size),
    "stride": _stride,
    **_all("dim ndimension", _rank),
    **_all("numel nelement", _element_count),
}
TENSOR_METHODS: dict[str, Operation] = {
    **(VIEW_STEPS | MOVES | _ELEMENTWISE | _REDUCTIONS | _CALLS | _QUERIES),
    **_all("softmax _softmax log_softmax _log_softmax layer_norm rms_norm masked_fill tril triu", computed.same_sizes),
    **_all("max min", computed.largest),
    **_all("matmul mm bmm", computed.matmul),
    "norm": computed.norm,
    "flip": computed.flip,
    "repeat_interleave": computed.repeat_interleave,
    "cumsum": computed.cumsum,
    "topk": computed.topk,
    "sort": computed.sort,
    "argsort": computed.argsort,
    "multinomial": computed.multinomial,
    **_all("new_empty new_zeros new_ones", constructors.new_empty),
    "new_full": constructors.new_full,
}
ARRAY_METHODS: dict[str, Operation] = {
    **{name: getattr(arrays, name) for name in ("reshape", "ravel", "flatten", "transpose", "swapaxes", "diagonal")},
    **{name: getattr(arrays, name) for name in ("astype", "copy", "argsort")},
    **_REDUCTIONS,
    **_all("max min", computed.reduced),
    "squeeze": dims.squeeze,
    "clip": computed.clamp,
    "take": operators.take,
}
TENSOR_ATTRIBUTES: dict[str, Operation] = {
    "T": dims.reverse_dims,
    "mT": dims.transpose_last_two,
    "data": copies.unchanged,
    "shape": _size,
    "ndim": _rank,
    "dtype": _dtype,
}
ARRAY_ATTRIBUTES = TENSOR_ATTRIBUTES | {
    "size": _element_count,
    "strides": arrays.byte_strides,
    "itemsize": arrays.itemsize,
}
# These give no tensor, so that nothing is lost by passing over them.
OTHER_MEMBERS = re.compile(
    r"is_\w+|item(size)?|tolist|backward|grad|requires_grad|retain_grad|data_ptr|element_size|nbytes|flags"
    r"|(untyped_)?storage(_offset)?|equal|allclose|fill|sort|layout|base|__\w+"
)
# Operators that read or write by index, and have no case.
NOT_MODELLED = re.compile(
    r"(_unsafe)?_?((masked_|npu_)?scatter(_add|_reduce|_nd|_update)*|index_(put|add|copy|fill|sort|reduce)|put(_along_axis)?"
    r"|embedding(_dense|_sparse)?_backward|masked_index(_put_accumulate)?"
    r"|masked_select|embedding_bag|(npu_)?gather(_nd|_elements|_v2|_d)?|roll|take(_along_axis)?|embedding(_lookup)?"
    r")(_impl|_forward_only)?"
)

_TYPED = ("Tensor", *(f"{name}Tensor" for name in ("Float", "Double", "Half", "Long", "Int", "Bool")))
_TORCH: dict[str, Operation] = {
    **TENSOR_METHODS,
    **_all("empty zeros ones rand randn", constructors.empty),
    **_all("empty_like zeros_like ones_like rand_like randn_like randint_like full_like", constructors.like),
    **_all("empty_strided rand_strided", constructors.empty_strided),
    **{name: getattr(constructors, name) for name in ("full", "arange", "linspace", "eye", "randperm", "randint")},
    **{name: partial(constructors.typed_tensor, "float32" if name == "Tensor" else f"torch.{name}") for name in _TYPED},
    "normal": constructors.normal,
    "tensor": constructors.tensor_of,
    **_all("as_tensor asarray", constructors.as_tensor),
    "from_numpy": constructors.from_numpy,
    **_all("nn.Parameter nn.parameter.Parameter", constructors.parameter),
    **_all("cat concat concatenate", computed.cat),
    "stack": computed.stack,
    "where": computed.where,
    "linear": computed.linear,
    **_all("numpy_T matrix_H", dims.reverse_dims),
    **_all("mT mH adjoint", dims.transpose_last_two),
    "broadcast_tensors": computed.broadcast_tensors,
    "meshgrid": computed.meshgrid,
    **_all("fft.fftshift fft_fftshift", operators.fft_fftshift),
    **_all("fft.ifftshift fft_ifftshift", operators.fft_ifftshift),
    **_all("dropout normalize", computed.unary),
    "embedding": operators.embedding,
    "nn.functional.embedding": operators.functional_embedding,
    **_all("index _unsafe_index", operators.aten_index),
}
_NUMPY: dict[str, Operation] = {
    **_ELEMENTWISE,
    **ARRAY_METHODS,
    **_all("empty zeros ones", arrays.empty),
    **_all("empty_like zeros_like ones_like array copy", arrays.like),
    **{name: getattr(arrays, name) for name in ("full", "full_like", "arange", "linspace", "eye", "asarray", "sort")},
    **{name: getattr(arrays, name) for name in ("expand_dims", "broadcast_to", "flip", "split")},
    **_all("random.rand random.randn random.random random.random_sample random.standard_normal", arrays.random),
    **_all("random.uniform random.normal", arrays.uniform),
    **_all("random.randint random.integers", arrays.randint),
    "random.permutation": arrays.permutation,
    "ascontiguousarray": partial(arrays.asarray, order=arrays.ROWS),
    "asfortranarray": partial(arrays.asarray, order=arrays.COLUMNS),
    "flipud": partial(arrays.flip, axis=(0,)),
    "fliplr": partial(arrays.flip, axis=(1,)),
    "moveaxis": dims.movedim,
    "array_split": slices.tensor_split,
    "lib.stride_tricks.as_strided": arrays.as_strided,
    "lib.stride_tricks.sliding_window_view": arrays.sliding_window_view,
    "where": computed.where,
    "take_along_axis": operators.take_along_axis,
    "roll": operators.numpy_roll,
}
FUNCTIONS = {f"torch.{name}": each for name, each in _TORCH.items()} | {
    f"numpy.{name}": arrays.on_arrays(each) for name, each in _NUMPY.items()
}
_LONG_PATH = re.compile(r"torch\.(?:ops\.(?:aten|prims)|nn\.functional|Tensor|_dynamo\.testing)\.(\w+)(?:\.\w+)?")


def function_at(path: str) -> tuple[str, Operation | None]:
    """Return the last name of a dotted path, and its operation. `torch.ops.aten.roll.default` is `torch.roll`."""
    if path not in FUNCTIONS and (long := _LONG_PATH.fullmatch(path)):
        path = f"torch.{long[1]}"
    return path.rpartition(".")[2], FUNCTIONS.get(path)
