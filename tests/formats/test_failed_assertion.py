from io import BytesIO

import pytest

from explorer.formats.files.opening import open_files
from explorer.formats.reading import read_text
from tests.formats.texts import error_of

TRANSPOSED = "expected size 6==6, stride 1==10 at dim=0; expected size 10==10, stride 6==1 at dim=1"
CHANNELS_LAST = (
    "expected size 3==3, stride 1==20 at dim=1; expected size 4==4, stride 15==5 at dim=2; "
    "expected size 5==5, stride 3==1 at dim=3"
)


def traceback(arguments, message):
    return f'  File "c.py", line 9, in call\n    assert_size_stride({arguments})\n    ^^^^\nAssertionError: {message}\n'


@pytest.mark.parametrize(
    ("text", "arrived", "expected"),
    [
        (TRANSPOSED, "[6, 10] / [1, 6]", "[6, 10] / [10, 1]"),
        (f"[rank0]: {TRANSPOSED}\n[rank1]: {TRANSPOSED}", "[6, 10] / [1, 6]", "[6, 10] / [10, 1]"),
        (traceback("buf0, (2, 3), (3, 1)", TRANSPOSED), "[6, 10] / [1, 6]", "[6, 10] / [10, 1]"),
        (
            traceback("buf0, (2, 3, 4, 5), (60, 20, 5, 1), 'torch.ops.aten.convolution.default'", CHANNELS_LAST),
            "[2, 3, 4, 5] / [60, 1, 15, 3]",
            "[2, 3, 4, 5] / [60, 20, 5, 1]",
        ),
        (
            traceback("x, (4, 8), (8, 1)", "expected size 4==4, stride 24==8 at dim=0"),
            "[4, 8] / [24, 1]",
            "[4, 8] / [8, 1]",
        ),
        (
            traceback("x, (4, 8), (8, 1)", "expected size 3==4, stride 8==8 at dim=0"),
            "[3, 8] / [8, 1]",
            "[4, 8] / [8, 1]",
        ),
        (
            traceback("x, (4, s0), (s0, 1)", "expected size 4==4, stride 24==8 at dim=0"),
            "[4, 8] / [24, 1]",
            "[4, 8] / [8, 1]",
        ),
    ],
)
def test_the_tensor_that_arrived_stands_beside_the_expected_one(text, arrived, expected):
    opened = open_files([("pasted", BytesIO(text.encode()))])
    assert [str(case.view) for case in opened.cases] == [arrived, expected]
    assert opened.is_pair


def test_pytorch_s_own_message_gives_the_tensor_that_it_was_given():
    torch = pytest.importorskip("torch")
    tensor = torch.empty(2, 5, 3, 4).transpose(1, 2)
    with pytest.raises(AssertionError) as raised:
        torch._C._dynamo.guards.assert_size_stride(tensor, (2, 3, 5, 4), (60, 20, 4, 1))
    arrived, _ = read_text(traceback("buf1, (2, 3, 5, 4), (60, 20, 4, 1)", raised.value))
    assert (arrived.name, arrived.sizes, arrived.strides) == ("buf1 arrived", tensor.shape, tensor.stride())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CHANNELS_LAST, "of dimension 0 are not known"),
        ("expected size 4==4, stride 24==8 at dim=0", "of dimension 1 are not known"),
        (traceback("x, (6, 10), (10, 1)", TRANSPOSED.partition(";")[0]), "only the first dimension"),
        (traceback("x, (6, 10), (10, 1)", TRANSPOSED[:-12]), "cut off"),
    ],
)
def test_a_message_that_leaves_a_dimension_open_is_refused(text, words):
    assert words in error_of(text)
