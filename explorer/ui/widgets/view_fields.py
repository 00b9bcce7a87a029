"""The fields of a view, on the View page and for each operand of a gather.

Empty fields take their values from the chain. Filled ones replace the chain's, unless the chain was typed after them.
"""

from contextlib import suppress

from explorer.core.errors import CaseError
from explorer.core.report import json_data
from explorer.core.view.case import ViewFields
from explorer.core.view.view import View
from explorer.ui.state.document import AnyDocument
from explorer.ui.state.draft import Fields, as_text, value_at, with_values
from explorer.ui.widgets.fields import fill_button, has_problems, text_field
from explorer.ui.widgets.parsers import expressions
from explorer.ui.widgets.text import show_caption

CHAIN_TIP = "A constructor and view operations, as in PyTorch. It is parsed, never run. Ctrl+Enter applies it."
SIZES_TIP = "Outermost first. Symbols and expressions are allowed: `s0, 8*ceiling(s1/8)`."
STRIDES_TIP = "In elements, one for each size. 0 is a broadcast."


def chain_values(fields: Fields, prefix: str = "") -> Fields:
    """Return what the chain gives, by field, or raise why it cannot be read. An operand's row-major strides follow."""
    if (text := value_at(fields, f"{prefix}chain")) is None:
        return {}
    try:
        chain = ViewFields.model_construct(chain=text).worked_chain
    except CaseError as error:
        raise CaseError(f"{prefix}chain", error.message) from None
    assert chain
    view, offset = chain.steps[-1].view, chain.steps[-1].offset
    given = {"sizes": view.sizes, "strides": view.strides, "dtype": chain.dtype} | (
        {} if prefix else {"offset": offset}
    )
    if prefix and view == View.row_major(view.sizes) and value_at(fields, f"{prefix}strides") is None:
        del given["strides"]
    return {name: json_data(value) for name, value in given.items() if value is not None}


def with_chain_resolved(fields: Fields, typed: list[str], prefix: str = "") -> Fields:
    """Return the fields with either the chain, or all that it gives under what replaces it."""
    given = chain_values(fields, prefix)
    differing = _differing(fields, given, prefix)
    own = [path.removeprefix(prefix) for path in typed if path in [prefix + name for name in (*given, "chain")]]
    is_chain_later = f"{prefix}chain" in typed and own[-1] == "chain"
    if is_chain_later and (clash := next((name for name in differing if name != "dtype"), None)):
        theirs, ours = as_text(given[clash]), as_text(value_at(fields, prefix + clash))
        raise CaseError(f"{prefix}chain", f"it gives the {clash} {theirs}, but that field holds {ours}")
    if set(differing) - {"dtype"}:
        missing = {prefix + name: value for name, value in given.items() if value_at(fields, prefix + name) is None}
        return with_values(fields, {f"{prefix}chain": None, **missing})
    return with_values(fields, {prefix + name: None for name in given if name != "dtype"})


def from_chain(document: AnyDocument, prefix: str = "") -> Fields:
    with suppress(CaseError):
        return chain_values(document.draft.fields, prefix)
    return {}


def chain_field(document: AnyDocument, prefix: str = "", lines: int = 3) -> None:
    label, example = f"{prefix.rstrip('.').capitalize() or 'PyTorch'} chain", "torch.empty(4, 8)[:, :6].t()"
    text_field(document, f"{prefix}chain", label, placeholder=example, tip=CHAIN_TIP, lines=lines)


def show_overrides(document: AnyDocument, prefix: str = "") -> None:
    """Say which fields replace what the chain gives, and offer to empty them."""
    given = from_chain(document, prefix)
    if not (names := _differing(document.draft.fields, given, prefix)):
        return
    subject = prefix.replace(".", " ")
    if not has_problems(document, f"{prefix}chain"):
        replaced = " and ".join(f"{name} {as_text(given[name])}" for name in names)
        show_caption(f"The {subject}chain's {replaced} {'are' if names[1:] or names[0][-1] == 's' else 'is'} not used.")
    label = f"Use the {subject}chain: clear {', '.join(names)}"
    fill_button(document, label, dict.fromkeys(prefix + name for name in names))


def size_fields(document: AnyDocument, prefix: str = "", label: str = "") -> None:
    given, label = from_chain(document, prefix), label or prefix.replace(".", " ")
    for name, tip, default in (("sizes", SIZES_TIP, ""), ("strides", STRIDES_TIP, "row-major" if prefix else "")):
        title = f"{label}{name}".capitalize()
        text_field(document, prefix + name, title, expressions, tip=tip, placeholder=given.get(name, default))


def _differing(fields: Fields, given: Fields, prefix: str) -> list[str]:
    own = {name: value_at(fields, prefix + name) for name in given}
    return [name for name, value in own.items() if value is not None and as_text(value) != as_text(given[name])]
