import math
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from explorer.core.errors import CaseError
from explorer.core.expressions import parse_expression, split_list, split_typed_list
from explorer.core.symbolic import Truth, is_equal, is_less, substitute

VALUES = {"s0": 6, "s1": 35}


@pytest.mark.parametrize(
    ("left", "right", "equal", "less"),
    [
        ("2", "3", Truth.FALSE, Truth.TRUE),
        ("s0*(s1+1)", "s0*s1 + s0", Truth.TRUE, Truth.FALSE),
        ("(s0/s1)*s1", "s0", Truth.TRUE, Truth.FALSE),
        ("0", "s0", Truth.UNKNOWN, Truth.UNKNOWN),
        ("s0", "s0 + 1", Truth.UNKNOWN, Truth.UNKNOWN),
        ("0", "Max(s0, 1)", Truth.UNKNOWN, Truth.UNKNOWN),
        ("Max(1, s0)", "Max(s0, 1)", Truth.TRUE, Truth.FALSE),
        ("s0 - s0 + 4", "4", Truth.TRUE, Truth.FALSE),
    ],
)
def test_checks_know_nothing_about_a_symbol(left, right, equal, less):
    sides = parse_expression(left), parse_expression(right)
    assert (is_equal(*sides), is_less(*sides)) == (equal, less)


def combine(parts):
    """Pair the text of each operation with its value in exact fractions."""
    (left, a), (right, b), choice = parts
    assume(b != 0)
    return [
        (f"({left} + {right})", a + b),
        (f"({left} - {right})", a - b),
        (f"({left} * {right})", a * b),
        (f"({left} / {right})", a / b),
        (f"({left} // {right})", Fraction(a // b)),
        (f"Mod({left}, {right})", a % b),
        (f"Min({left}, {right})", min(a, b)),
        (f"ceiling({left} / {right})", Fraction(math.ceil(a / b))),
        (f"({left})**2", a**2),
    ][choice]


LEAVES = st.sampled_from([(str(text), Fraction(value)) for text, value in [*VALUES.items(), (1, 1), (8, 8), (-3, -3)]])


@given(st.recursive(LEAVES, lambda inner: st.tuples(inner, inner, st.integers(0, 8)).map(combine), max_leaves=6))
def test_an_expression_keeps_its_value_when_multiplied_out_printed_and_read_again(example):
    text, value = example
    reread = parse_expression(str(parse_expression(text)))
    assert substitute(reread, VALUES) * value.denominator == value.numerator


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9**9**9", "exponent"),
        ("((9**99)**99)**99", "bits"),
        ("((2**99*s0)**99)**99", "limit"),
        ("(a+b+c+d+e+f)**16", "terms"),
        ("(a+1)**17", "exponent"),
        ("*".join(f"(a{i}+b{i})" for i in range(40)), "terms"),
        ("1/(" + "*".join(f"(1/(a{i}+b{i}))" for i in range(40)) + ")", "terms"),
        ("-" * 3000 + "1", "limit|complete"),
        ("1+" * 3000 + "1", "characters"),
        (f"Max({', '.join(f's{i}' for i in range(40))})", "arguments"),
        ("s0 / (s1 - s1)", "zero"),
        ("s0 % 0", "zero"),
        ("__import__('os')", "not an integer expression"),
        ("2.5", "not an integer expression"),
        ("True", "not an integer expression"),
        ("s0 +", "not a complete"),
        ("1\0", "not a complete"),
    ],
    ids=lambda text: text[:24],
)
def test_what_is_no_integer_expression_or_too_large_is_refused(text, cause):
    with pytest.raises(CaseError, match=cause):
        parse_expression(text)


@given(st.text("s01 ()+-*/%,.[]Max", max_size=14))
def test_any_typed_list_gives_values_that_read_back_or_a_message(text):
    try:
        values = [parse_expression(item) for item in split_list(text)]
    except CaseError:
        return
    assert [parse_expression(str(value)) for value in values] == values


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("4 x 2304", "4|2304"),
        ("2X3×4", "2|3|4"),
        ("s0 x 768", "s0|768"),
        ("2,128,768", "2|128|768"),
        ("x, 0x10", "x|0x10"),
        ("Max(2,128), 4", "Max(2,128)|4"),
    ],
)
def test_sizes_are_split_as_people_type_them(text, items):
    assert split_typed_list(text) == items.split("|")


@pytest.mark.parametrize("text", ["50,257, 768", "[8, 50,257]", "50,257 x 768", "4,096"])
def test_grouped_digits_in_a_list_are_not_guessed(text):
    with pytest.raises(CaseError, match="may be one number or several"):
        split_typed_list(text)
