import pytest

from explorer.formats.reading import read_text
from tests.formats.models.outcomes import briefs

GATHER = 'y: "f32[6, 4]" = torch.ops.aten.gather.default(x, 1, j)'


def graph(*lines):
    head = 'class GraphModule(torch.nn.Module):\n    def forward(self, x: "f32[6, 8]", i: "i64[6, 512]", n: "Sym(s0)"):'
    return "\n        ".join([head, *lines, "return (y,)"])


def test_a_model_with_no_call_says_so_and_gives_no_views():
    [message] = briefs(graph('y: "f32[6, 8]" = torch.ops.aten.relu.default(x)'))
    assert "no gather, lookup or roll" in message


def test_a_graph_of_views_still_gives_them():
    assert {case.kind for case in read_text(graph('y: "f32[8, 6][1, 8]" = torch.ops.aten.t.default(x)'))} == {"view"}


def test_a_hidden_submodule_is_listed():
    *_, hidden = read_text(graph('y: "f32[6, 4]" = getattr(self.blocks, "1")(x, i)'))
    assert (hidden.usage.modules, "does not show" in hidden.errors[0].message) == (("blocks.1",), True)


def test_a_slice_up_to_a_symbol_keeps_its_strides():
    text = graph('j: "i64[6, s0]" = torch.ops.aten.slice.Tensor(i, 1, 0, n)', GATHER.replace("4", "s0"))
    assert briefs(text) == ["float32 [6, 8] / [8, 1] along 1 by [6, s0] / [512, 1]"]


def test_a_roll_asks_for_its_symbol_and_takes_the_line_that_it_suggests():
    text = graph('z: "f32[s0, 8]" = torch.ops.aten.f(x)', 'y: "f32[s0, 8]" = torch.ops.aten.roll.default(z, [1], [0])')
    assert "Add a line such as s0 = 4" in briefs(text)[0]
    assert briefs(f"s0 = 4\n{text}") == ["float32 [4, 8] by [1] along [0]"]


@pytest.mark.parametrize(
    ("comment", "lines", "modules"),
    [
        ("# File: /env/lib/site-packages/timm/swin.py:41 in forward, code: f(x)", ("timm/swin.py:41",), ()),
        (r"# File: C:\net\model.py:7, code: f(x)", ("C:/net/model.py:7",), ()),
        ("# nn_module_stack: {'a': ('', 'M'), 'b': ('b.0', 'B')} # File: m.py:3 in forward", ("m.py:3",), ("b.0",)),
        ("# No stacktrace found for following nodes", (), ()),
    ],
)
def test_a_comment_places_the_calls_below_it(comment, lines, modules):
    [case] = read_text(graph("# File: other.py:1 in forward", "j = i[:, :4]", comment, GATHER))
    assert (case.usage.lines, case.usage.modules) == (lines, modules)


def test_a_print_without_shapes_says_what_to_print():
    [message] = briefs("graph():\n    %x : [num_users=1] = placeholder[target=x]\n    return (x,)")
    assert "print_readable" in message
