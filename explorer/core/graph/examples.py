"""A graph with its symbols' example values put in as constants."""

from functools import cache

from explorer.core.case import checked_expression
from explorer.core.graph.case import GraphCase, Tensor
from explorer.core.symbolic import Expr


def at_examples(case: GraphCase) -> GraphCase:
    """Return the graph that a static-shape compile of the example values would see."""

    @cache
    def number(expression: Expr) -> Expr:
        return checked_expression(case.example(expression))

    @cache
    def constant(tensor: Tensor) -> Tensor:
        lists = {name: getattr(tensor, name) for name in ("sizes", "strides", "vectorized_strides")}
        return tensor.model_copy(update={name: tuple(map(number, values)) for name, values in lists.items() if values})

    axes = tuple(axis.model_copy(update={"size": number(axis.size)}) for axis in case.axes)
    nodes = tuple(node.model_copy(update={"outputs": tuple(map(constant, node.outputs))}) for node in case.nodes)
    return case.model_copy(update={"axes": axes, "nodes": nodes})
