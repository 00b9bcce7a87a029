"""The fields of a view, on the View page and for each operand of a gather."""

from explorer.core.report import json_data
from explorer.core.view.case import ViewFields
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.fields import along, expressions, text_field

CHAIN_TIP = "A constructor and view operations, as in PyTorch. It is parsed, never run. Ctrl+Enter applies it."
SIZES_TIP = "Outermost first. Symbols and expressions are welcome: `s0, 8*ceiling(s1/8)`."
STRIDES_TIP = "In elements, one for each size. 0 is a broadcast."


def chain_field(workspace: Workspace, prefix: str = "", lines: int = 3) -> None:
    """Show the chain, which takes the place of the sizes and strides when it is edited."""
    text_field(
        workspace,
        f"{prefix}chain",
        f"{prefix.rstrip('.').capitalize() or 'PyTorch'} chain",
        placeholder="torch.empty(4, 8)[:, :6].t()",
        tip=CHAIN_TIP,
        complete=along({f"{prefix}sizes": None, f"{prefix}strides": None}),
        lines=lines,
    )


def size_fields(workspace: Workspace, written: ViewFields, prefix: str = "", strides_placeholder: str = "") -> None:
    """Show sizes and strides. Under a chain they show its result, and an edit goes on from there without it."""
    has_chain = workspace.value(f"{prefix}chain") is not None or f"{prefix}chain" in workspace.typed
    worked = {"sizes": json_data(written.view.sizes), "strides": json_data(written.view.strides)} if has_chain else {}
    for name, tip, placeholder in (("sizes", SIZES_TIP, ""), ("strides", STRIDES_TIP, strides_placeholder)):
        others = {f"{prefix}{other}": values for other, values in worked.items() if other != name}
        text_field(
            workspace,
            f"{prefix}{name}",
            f"{prefix.replace('.', ' ')}{name}".capitalize(),
            expressions,
            tip=tip,
            placeholder=placeholder,
            derived=worked.get(name),
            complete=along({f"{prefix}chain": None, **others} if has_chain else {}),
        )
