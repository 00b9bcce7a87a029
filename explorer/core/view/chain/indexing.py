"""Square brackets: on a tensor, where they give a view or a lookup, and on pieces, lists and unknown values."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from explorer.core.errors import CaseError
from explorer.core.symbolic import Symbolic
from explorer.core.view.chain.arguments import as_number, as_tensor, each_of, require_known
from explorer.core.view.chain.steps import operators
from explorer.core.view.chain.steps.slices import Slice, subscript
from explorer.core.view.chain.steps.tensor import Pieces, Tensor
from explorer.core.view.chain.tracing import Site, Tracer, WrittenCall
from explorer.core.view.chain.values import BlockedError, Open, Unknowns, Value, Wanted
from explorer.core.words import counted


def indexed(tracer: Tracer, site: Site, base: Value, index: Value) -> Value:
    items = index if type(index) is tuple else (index,)
    match base:
        case list() | tuple() | range() | dict():
            return _item(tracer, site, base, index)
        case Pieces(text=text):
            site = Site(site.line, site.text, text + site.step)
            try:
                return base.picked(as_number(index, tracer.unknowns), site.step)
            except (BlockedError, CaseError) as error:
                return tracer.blamed(site, "select", base, error)
        case Open() if isinstance(index, int | Symbolic | str):
            # It may as well be a list or a dictionary.
            return tracer.unknowns.open(f"{base.name}{site.step}", has_name=base.has_name)
        case Tensor() | Open() | BlockedError():
            return _of_tensor(tracer, site, base, items)
    return tracer.unknown_result(site)


def has_index_tensor(items: Sequence[Value], unknowns: Unknowns) -> bool:
    return any(_is_index_tensor(item, unknowns) for item in items)


def _is_index_tensor(item: Value, unknowns: Unknowns) -> bool:
    if isinstance(item, Open):
        return not unknowns.is_symbol(item)
    if isinstance(item, BlockedError):
        return item.is_tensor or any(need.wanted is Wanted.TENSOR for need in item.needs)
    return isinstance(item, Tensor | list | tuple | range) and not _is_one_number(item)


def _is_one_number(item: Value) -> bool:
    """A scalar tensor indexes as the integer in it does."""
    return isinstance(item, Tensor) and not item.rank and item.dtype != "bool"


def _of_tensor(tracer: Tracer, site: Site, base: Value, items: Sequence[Value]) -> Value:
    unknowns = tracer.unknowns
    is_lookup = has_index_tensor(items, unknowns)

    def selector(item: Value) -> Value:
        if isinstance(item, Slice):
            bounds = (item.start, item.stop, item.step)
            return Slice(*each_of(lambda bound: bound if bound is None else as_number(bound, unknowns), bounds))
        if item is None or item is ...:
            return item
        if _is_one_number(item):
            return 0
        return as_tensor(item, unknowns) if _is_index_tensor(item, unknowns) else as_number(item, unknowns)

    try:
        tensor, selectors = each_of(
            lambda take: take(), (lambda: as_tensor(base, unknowns), lambda: each_of(selector, items))
        )
        if any(map(_is_one_number, items)):
            tensor = replace(tensor, notes=(*tensor.notes, f"The scalar tensor in {site.text} is assumed to hold 0."))
        operands = [tensor, *(each for each in selectors if isinstance(each, Tensor))]
        result = operators.index(tensor, selectors) if is_lookup else subscript(tensor, selectors)
        return tracer.followed(site, "index" if is_lookup else "select", operands, result)
    except (BlockedError, CaseError) as error:
        is_doubtful = isinstance(base, Open | BlockedError) and not base.is_tensor and len(items) == 1
        is_doubtful = is_doubtful and isinstance(items[0], Open | BlockedError) and not items[0].is_tensor
        blocked = tracer.blamed(site, "index" if is_lookup else "select", base, error)
        if is_lookup:
            (tracer.doubtful_calls if is_doubtful else tracer.calls).append(WrittenCall(site.line, site.text, blocked))
        return blocked


def _item(tracer: Tracer, site: Site, items: Value, index: Value) -> Value:
    if isinstance(require_known(index), Slice):
        index = slice(*each_of(require_known, (index.start, index.stop, index.step)))
    with suppress(TypeError, KeyError, ValueError):
        try:
            return items[index]
        except IndexError:
            raise CaseError("", f"{site.text} is out of range: the list has {counted(len(items), 'item')}") from None
    return tracer.unknown_result(site)
