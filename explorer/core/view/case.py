"""The `view` case, and the part that it shares with a gather's operands."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, Self

from pydantic import StrictBool, StrictStr, model_validator

from explorer.core.case import Case, Dtype, Expression, Expressions, Implied, Model, checked_expression
from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr, is_less
from explorer.core.view.view import View

if TYPE_CHECKING:
    from explorer.core.view.chain import Chain


class ViewFields(Model):
    """A view, written as sizes and strides or as a chain of PyTorch operations."""

    chain: StrictStr | None = None
    sizes: Expressions | None = None
    strides: Expressions | None = None

    @model_validator(mode="after")
    def _check_view(self) -> Self:
        if self.chain is not None and (self.sizes is not None or self.strides is not None):
            raise CaseError("chain", "give either a chain, or sizes and strides, not both")
        view = self.view
        try:
            # Only what was worked out needs it: fields have their own check.
            for value in (() if self.sizes else view.sizes) + (() if self.strides else view.strides):
                checked_expression(value)
        except CaseError as error:
            raise CaseError("sizes" if self.chain is None else "chain", f"in {view}, {error.message}") from None
        return self

    @property
    def worked_chain(self) -> "Chain | None":
        if self.chain is None:
            return None
        from explorer.core.view.chain import run_chain  # Only a chain pays for importing PyTorch's operations.

        return run_chain(self.chain)

    @property
    def view(self) -> View:
        """The view as written. Without strides it is row-major."""
        if chain := self.worked_chain:
            return chain.steps[-1].view
        if self.sizes is None:
            raise CaseError("sizes", "this field is required, unless a chain is given")
        return View.row_major(self.sizes) if self.strides is None else View(self.sizes, self.strides)

    def implied_view(self, prefix: str = "") -> dict[str, Implied]:
        view = self.view
        strides = Implied(view.strides, View.row_major(view.sizes).strides)
        return {f"{prefix}sizes": Implied(view.sizes, None), f"{prefix}strides": strides}

    def chain_expressions(self) -> Iterator[Expr]:
        for step in chain.steps if (chain := self.worked_chain) else ():
            yield from (*step.view.sizes, *step.view.strides, step.offset)


class ViewCase(ViewFields, Case):
    """Which layout class is this view, and why?"""

    kind: Literal["view"] = "view"
    offset: Expression | None = None
    dtype: Dtype | None = None
    allow_non_overlapping_zero_stride: StrictBool = False
    output_sizes: Expressions | None = None

    @model_validator(mode="after")
    def _require_strides(self) -> Self:
        if self.chain is None and self.strides is None:
            raise CaseError("strides", f"this field is required; row-major would be {list(self.view.strides)}")
        if self.chain is not None and self.offset is not None:
            raise CaseError("offset", "a chain gives its own offset, so remove one of the two")
        if self.offset is not None and is_less(self.offset, 0):
            raise CaseError("offset", f"a storage offset must not be negative, but this one is {self.offset}")
        return self

    def implied(self) -> dict[str, Implied]:
        sizes = self.view.sizes
        return self.implied_view() | {"output_sizes": Implied(self.output_sizes or sizes, sizes)}

    @property
    def storage_offset(self) -> Expr:
        """Where the first element lies, in elements: as given, or else the chain's."""
        chain = self.worked_chain
        return chain.steps[-1].offset if chain else self.offset or 0

    def at_examples(self) -> "ViewCase":
        """Return the view with its symbols' example values as constants."""
        sizes, strides = self.examples(self.view.sizes), self.examples(self.view.strides)
        offset = max(self.example(self.storage_offset), 0) or None
        return self.changed(chain=None, sizes=sizes, strides=strides, offset=offset, output_sizes=None)

    def expressions(self) -> Iterator[Expr]:
        yield from super().expressions()
        yield from self.chain_expressions()
