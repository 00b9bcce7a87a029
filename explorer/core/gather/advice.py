"""What would give a gather a better lowering."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from explorer.core.advice import FREE, FRONT_END_CHANGE, Adviser, Proposal, pad_line
from explorer.core.errors import CaseError
from explorer.core.gather.case import GatherCase, InputFields
from explorer.core.gather.kind import RULES
from explorer.core.lowering.advice.proposals import output_changes
from explorer.core.lowering.advice.ranking import Edit, Fields, compiles, effect, is_felt, merit, worthwhile
from explorer.core.lowering.advice.sizes import fewest_pieces, needs_copy, padding_title, paddings, piece_of, repacked
from explorer.core.lowering.decision import GraphReport, tried
from explorer.core.lowering.scheduler.refusals import MAX_SIMT_RANK
from explorer.core.lowering.simt.policy import Policy, SimtPolicy
from explorer.core.lowering.traffic import cost_beside_traffic
from explorer.core.symbolic import Expr, is_less, substitute, symbol
from explorer.core.view.advice import (
    FIXED_SHAPE_COST,
    ViewChange,
    copy_cost,
    fixed_symbols_proposal,
    view_changes,
)
from explorer.core.view.layout import Layout, classify
from explorer.core.view.view import View
from explorer.core.words import byte_size, listed

NAMES = {"input": "x", "index": "index"}
MAX_SYMBOLS_TRIED_ALONE = 4


def _propose(report: GraphReport) -> Iterator[Proposal]:
    case: GatherCase = report.case
    choices = [list(_operand_edits(case, field)) for field in NAMES]
    yield from worthwhile(RULES, report, [*choices, list(_output_edits(case))])
    yield from _fixed_symbols(case)
    if not (decision := tried(report)):
        return
    gather = decision.gather
    if case.axis < 0:
        line = f"y = torch.gather(x, {gather.axis}, index)"
        yield Proposal(f"Write the axis as {gather.axis}", {"axis": gather.axis}, pytorch=line)
    if 0 in gather.output.sizes:
        yield _padded_from_empty(case)
    if gather.rank > MAX_SIMT_RANK:
        yield _squeezed(case, gather.axis)
    if simt := decision.simt:
        yield from _padded(case, simt.policy)
        yield from _in_pieces(case, simt.policy)
        yield from _index_as_broadcast(case, simt.policy)


def _written(operand: InputFields, view: View) -> Fields:
    broadcast = {"broadcast": True} if operand.broadcast and 0 in view.strides else {}
    return {"dtype": operand.element_dtype, "sizes": view.sizes, "strides": view.strides, **broadcast}


def _with_views(case: GatherCase, source: View, index: View, output: View) -> Fields:
    """Return the fields of the case with other views. An output that was left to its default stays so."""
    given = {name: getattr(output, name) for name in ("sizes", "strides") if getattr(case.output, name) is not None}
    return {
        "input": _written(case.input, source),
        "index": _written(case.index, index),
        "output": case.output.model_dump(exclude_unset=True) | given,
    }


def _setting(change: ViewChange, fields: Fields) -> Edit:
    return Edit(change.title, lambda _: fields, change.cost, change.cost_bytes, change.pytorch)


def _operand_edits(case: GatherCase, field: str) -> Iterator[Edit]:
    operand: InputFields = getattr(case, field)
    name, view = NAMES[field], operand.view
    changes = list(view_changes(case, view, operand.element_dtype, name))
    for change in changes + (list(_sliced_input(case)) if field == "input" else []):
        yield _setting(change, {field: _written(operand, change.view)})
    if any(size != 1 and stride == 0 for size, stride in view.dims):
        how = (
            "with stride 0 instead of using a Broadcast"
            if operand.broadcast
            else "once, and repeat it with a Broadcast"
        )
        toggled = {field: _written(operand, view) | {"broadcast": not operand.broadcast}}
        yield Edit(f"For compiler developers: load {name} {how}", lambda _: toggled, FRONT_END_CHANGE)


def _sliced_input(case: GatherCase) -> Iterator[ViewChange]:
    """Off the axis, no element past the output's sizes is ever read."""
    view, wanted = case.input.view, case.output_view.sizes
    if view.rank != len(wanted):
        return
    dims = [dim for dim in range(view.rank) if case.axis not in (dim, dim - view.rank)]
    if not (
        wider := {dim: wanted[dim] for dim in dims if is_less(0, wanted[dim]) and is_less(wanted[dim], view.sizes[dim])}
    ):
        return
    sliced = View(tuple(wider.get(dim, size) for dim, size in enumerate(view.sizes)), view.strides)
    title, line = f"Slice x to {listed(sliced.sizes)}, the part that is read", f"x = x[{_slices(wider)}]"
    yield ViewChange(title, sliced, FREE, 0, line)
    for change in view_changes(case, sliced, case.input.element_dtype):
        then = change.title[0].lower() + change.title[1:]
        yield replace(change, title=f"{title}, and {then}", pytorch=f"{line}\n{change.pytorch}")


def _output_edits(case: GatherCase) -> Iterator[Edit]:
    for change in output_changes(case, case.output_view, case.input.element_dtype):
        yield _setting(change, {"output": case.output.model_dump(exclude_unset=True, exclude={"strides"})})


def _fixed_symbols(case: GatherCase) -> Iterator[Proposal]:
    def fixed(names: Sequence[str]) -> Fields:
        values = {name: case.example(symbol(name)) for name in names}

        def filled(expressions: Sequence[Expr]) -> tuple[Expr, ...]:
            return tuple(substitute(each, values) for each in expressions)

        views = (case.input.view, case.index.view, case.output_view)
        fields = _with_views(case, *(View(filled(view.sizes), filled(view.strides)) for view in views))
        if case.output.vectorized_strides:
            fields["output"]["vectorized_strides"] = filled(case.output.vectorized_strides)
        return fields

    symbols = case.symbols()
    yield from fixed_symbols_proposal(case, lambda: fixed(symbols))
    for name in symbols if 1 < len(symbols) <= MAX_SYMBOLS_TRIED_ALONE else ():
        with suppress(CaseError):
            yield Proposal(
                f"Use a constant for one symbol: {case.example_phrase([name])}", fixed([name]), FIXED_SHAPE_COST
            )


def _squeezed(case: GatherCase, axis: int) -> Proposal:
    source, output = case.input.view, case.output_view
    kept = [dim for dim in range(output.rank) if dim == axis or (source.sizes[dim], output.sizes[dim]) != (1, 1)]
    source, index = source.only(kept), case.index.view.only(kept)
    fields = _with_views(case, source, index, output.only(kept))
    fields["output"].pop("vectorized_strides", None)
    line = f"x, index = x.view({listed(source.sizes)}), index.view({listed(index.sizes)})"
    return Proposal("Drop the size-1 dimensions", fields | {"axis": kept.index(axis)}, pytorch=line)


def _padded_from_empty(case: GatherCase) -> Proposal:
    source, index = (
        View.row_major([1 if size == 0 else size for size in each.view.sizes]) for each in (case.input, case.index)
    )
    cost = "The output is empty, so only padding is computed. Skipping the call costs nothing."
    return Proposal("Pad each empty dimension to size 1", _with_views(case, source, index, index), cost, 1)


def _padded(case: GatherCase, policy: SimtPolicy) -> Iterator[Proposal]:
    axis, dtype, old = policy.axis, case.input.element_dtype, policy.output
    for sizes in paddings(policy):
        in_ub = case.output.vectorized_strides or ()
        if in_ub and classify(View(sizes[-len(in_ub) :], in_ub), True).layout is Layout.UNSUPPORTED:
            continue
        output = View.row_major(sizes)
        source = View.row_major((*policy.input.sizes[: axis + 1], *sizes[axis + 1 :]))
        lines, copied = [], 0
        for name, operand, view in (("x", case.input, source), ("index", case.index, output)):
            if view.sizes != operand.view.sizes:
                lines.append(pad_line(operand.view.sizes, view.sizes, name))
                copied += copy_cost(case, view, operand.element_dtype)[1]
        wanted = {dim: size for dim, size in enumerate(old.sizes) if size != sizes[dim]}
        lines.append(f"y = torch.gather(x, {axis}, index)[{_slices(wanted)}]")
        extra = copy_cost(case, output, dtype)[1] - copy_cost(case, old, dtype)[1]
        cost = f"{byte_size(copied)} copied with padding, and {byte_size(extra)} of extra output to discard."
        fields = _with_views(case, source, output, output)
        yield Proposal(padding_title(old.sizes, sizes), fields, cost, copied + extra, "\n".join(lines))


def _in_pieces(case: GatherCase, policy: SimtPolicy) -> Iterator[Proposal]:
    if not (pieces := fewest_pieces(policy)):
        return
    dim, length = pieces.dim, pieces.length
    operands = {"index": case.index} if dim == policy.axis else {"x": case.input, "index": case.index}
    views, lines, copied = {"x": case.input.view}, [], 0
    for name, operand in operands.items():
        view = operand.view
        views[name] = piece_of(view, dim, length)
        split = f"{name}.split({length}, {dim})"
        if needs_copy(view, dim):
            copied += copy_cost(case, view.only(view.moving_dims), operand.element_dtype)[1]
            repeats: dict[int, Expr] = {each: 1 for each, stride in enumerate(view.strides) if stride == 0}
            copy = f"each[{_slices(repeats)}].contiguous().expand_as(each)" if repeats else "each.contiguous()"
            split = f"[{copy} for each in {split}]"
        line = f"{name}_pieces = {split}"
        lines.append(line)
    if needs_copy(policy.output, dim):
        copied += copy_cost(case, policy.output, case.input.element_dtype)[1]
    cost = pieces.cost + (f" Packing and joining the pieces copies {byte_size(copied)}." if copied else "")
    fields = _with_views(case, views["x"], views["index"], View.row_major(views["index"].sizes))
    yield Proposal(pieces.title, fields, cost, copied, "\n".join(lines))


def _index_as_broadcast(case: GatherCase, policy: SimtPolicy) -> Iterator[Proposal]:
    index = case.index.view
    row = [dim for dim in index.moving_dims if dim > policy.axis]
    if not row or policy.policy is Policy.EMBEDDING:
        return
    strides = tuple(0 if dim > policy.axis else stride for dim, stride in enumerate(index.strides))
    view = repacked(View(index.sizes, strides), index.sizes)
    repeats: dict[int, Expr] = {dim: 1 for dim, (size, stride) in enumerate(view.dims) if size != 1 and stride == 0}
    # `expand` would leave the strides of size-1 dimensions as they are, and the compiler reads those too.
    sizes = listed(view.sizes)
    spread = f"as_strided({sizes}, {listed(view.strides)})" if 1 in view.sizes else f"expand({sizes})"
    where = f"dim {row[0]}" if len(row) == 1 else f"dims {listed(row)}"
    cost, copied = copy_cost(case, view.only(view.moving_dims), case.index.element_dtype)
    yield Proposal(
        f"Only if the index is the same along {where}: write it as a broadcast",
        {"index": _written(case.index, view)},
        f"{cost} The case has no index values, so check this condition yourself. If it is false, the result changes.",
        copied,
        f"index = index[{_slices(repeats)}].contiguous().{spread}",
        is_sure=False,
    )


def _slices(ends: dict[int, Expr]) -> str:
    return ", ".join(f":{ends.get(dim, '')}" for dim in range(max(ends) + 1))


ADVISER = Adviser(_propose, merit, effect, compiles, is_felt=is_felt, cost=cost_beside_traffic)
