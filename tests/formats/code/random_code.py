"""Random PyTorch and NumPy lines. Each is run on the real library as it is written, so the next one fits its result."""

from math import prod


def run(code, names):
    exec(code, names)  # noqa: S102
    return names


def sizes_for(random, rank=None):
    return tuple(random.choice([1, 2, 3, 4, 6]) for _ in range(rank or random.randint(1, 4)))


def regrouped(random, shape):
    """Return other sizes with the same element count."""
    left, sizes = prod(shape), []
    for _ in range(random.randint(0, 3)):
        sizes.append(random.choice([size for size in range(1, left + 1) if left % size == 0]))
        left //= sizes[-1]
    return (*sizes, random.choice([left, -1]))


def brackets(random, shape, steps):
    items = [
        random.choice([":", ":", f"{random.randrange(size)}:", f":{random.randint(1, size)}", "None, :", "-1"])
        if random.random() < 0.7
        else f"{random.choice(['', '', size - 1, -1, 9])}::{random.choice(steps)}"
        for size in shape
    ]
    cut = random.randint(1, len(items))
    return f"[{', '.join(items[:cut] if random.random() < 0.7 else ['...', *items[-cut:]])}]"


def torch_start(random, shape):
    dtype = random.choice(["", "", ", dtype=torch.float16", ", dtype=torch.int32", ", dtype=torch.bfloat16"])
    return random.choice(
        [
            f"torch.ones({', '.join(map(str, shape))}{dtype})",
            f"torch.full({shape}, {random.choice([2, 0.5])}{dtype})",
            f"torch.randint(1, 5, size={list(shape)}{dtype})",
            f"torch.arange({prod(shape)}{dtype}).view{shape}",
            f"torch.from_numpy(np.ones({shape}, order='{random.choice('CF')}'))",
            f"torch.tensor({[[1, 2, 3]] * shape[0]}{dtype})",
            f"nn.Embedding({shape[0]}, {shape[-1]}).half().weight.detach()",
        ]
    )


def torch_step(random, shape):
    dim, other = (random.randrange(-len(shape), len(shape)) for _ in range(2))
    order, size = tuple(random.sample(range(len(shape)), len(shape))), shape[dim]
    partner = f"torch.ones({[random.choice([1, each]) for each in shape[random.randrange(len(shape)) :]]}).to(x.dtype)"
    keep = f"keepdim={random.random() < 0.5}"
    return random.choice(
        [
            *[f"x{brackets(random, shape, [1, 2, 3])}"] * 4,
            *[f"x.permute{order}", f"torch.transpose(x, {dim}, {other})", f"x.movedim({dim}, {other})"] * 2,
            f"x.reshape({regrouped(random, shape)})",
            f"x.unsqueeze({dim})",
            f"x.squeeze({dim})",
            f"x.expand({[3 if each == 1 else -1 for each in shape]})",
            "x[None].expand(2, *x.shape)",
            f"x.chunk(2, {dim})[-1]",
            f"x.tensor_split(2, dim={dim})[0]",
            f"x.unfold({dim}, {random.randint(1, size)}, 2)",
            f"torch.ops.aten.slice.Tensor(x, {dim}, 0, 9223372036854775807, 2)",
            *("x.contiguous()", "x.clone()", "x.half()", "x.to(torch.int32)", "torch.zeros_like(x)", "x.flatten(-2)"),
            *("x + 1", "2 * x", "-x", "x.abs()", "torch.relu(x)", "x - x", "x.clamp(min=0)", "x.float().exp()"),
            *(f"x * {partner}", f"{partner} + x", "torch.where(x > 0, x, x)", "x.float() / 2", "x.new_zeros(2, 3)"),
            f"x.float().softmax({dim})",
            f"x.topk({random.randint(1, size)}, {dim}).indices",
            f"torch.sort(x, dim={dim})[{random.randrange(2)}]",
            f"x.argsort({dim})",
            f"x.argmax({dim}, {keep})",
            f"x.sum({dim}, {keep})",
            f"x.max({dim}, {keep}).values",
            f"x.cumsum({dim})",
            f"x.flip({dim})",
            f"x.repeat_interleave(2, {dim})",
            f"torch.stack([x, x], {dim})",
            f"x.float() @ torch.ones({shape[-1]}, 2)",
        ]
    )


def numpy_start(random, shape):
    dtype = random.choice(["", ", np.int32", ", dtype='float16'", ", dtype=int", ", 'f4'"])
    return random.choice(
        [
            f"np.zeros({shape}{dtype})",
            f"np.ones({shape}{dtype}, order='F')",
            f"np.full({shape}, {random.choice([2, 0.5])})",
            f"np.arange({prod(shape)}).reshape{shape}",
            f"np.random.default_rng(0).integers(0, 9, size={shape})",
            f"np.array({[[1, 2.5, 3]] * shape[0]})",
            f"torch.ones({shape}).numpy()",
        ]
    )


def numpy_step(random, shape):
    dim, other = (random.randrange(-len(shape), len(shape)) for _ in range(2))
    return random.choice(
        [
            *[f"x{brackets(random, shape, [1, 2, -1, -2])}"] * 5,
            f"x.transpose({tuple(random.sample(range(len(shape)), len(shape)))})",
            f"x.swapaxes({dim}, {other})",
            f"np.moveaxis(x, {dim}, {other})",
            f"x.reshape({regrouped(random, shape)})",
            f"np.reshape(x, {regrouped(random, shape)}, order='F')",
            f"np.expand_dims(x, {dim})",
            f"np.broadcast_to(x, {(2, *(3 if each == 1 else each for each in shape))})",
            f"np.flip(x, axis={dim})",
            f"np.array_split(x, 2, axis={dim})[0]",
            f"np.lib.stride_tricks.sliding_window_view(x, {random.randint(1, shape[dim])}, axis={dim})",
            *("x.T", "x.copy()", "x.astype(np.float32)", "np.zeros_like(x)", "np.squeeze(x)", "x.ravel()"),
            *("np.ascontiguousarray(x)", "np.asfortranarray(x)", "x.flatten()", "x[..., np.newaxis]"),
            *("x * 0.5", "x + x", f"x.argsort({dim})", f"np.roll(x, 1, {dim})"),
        ]
    )


def random_tensor(random, names, start, step, length):
    """Return lines that leave a tensor with elements and dimensions in `x`, and leave it in `names` too."""
    lines = [f"x = {start(random, sizes_for(random))}"]
    run(lines[0], names)
    for _ in range(length):
        line = f"x = {step(random, tuple(names['x'].shape))}"
        try:
            shape = run(line, dict(names))["x"].shape
        except (RuntimeError, IndexError, ValueError):
            continue
        if 0 < len(shape) < 6 and 0 < prod(shape) < 5000:
            lines.append(line)
            run(line, names)
    return lines
