import pytest

from explorer import analyze

VIEW = {"version": 1, "kind": "view", "sizes": [2, 3], "strides": [3, 1]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"stride": [1]}, "stride: unknown field; did you mean 'strides'?"),
        ({"version": 2}, "upgrade"),
        ({"version": True}, "version: must be the number 1"),
        ({"kind": "veiw"}, "did you mean 'view'?"),
        ({"kind": []}, "kind: unknown kind"),
        ({"sizes": [2, 2.5]}, "sizes[1]: 2.5 is not a whole number"),
        ({"sizes": [2, True]}, "sizes[1]: True is not a whole number"),
        ({"sizes": "2, 3"}, "sizes: must be a list"),
        ({"sizes": [1] * 129}, "129 items exceed the limit of 128"),
        ({"values": {"s0": "four"}}, "values.s0: must be a whole number"),
        ({"dtype": "flaot16"}, "did you mean 'float16'?"),
        ({"chain": "torch.empty(2)"}, "not both"),
    ],
)
def test_an_invalid_case_names_its_field(change, message):
    report = analyze(VIEW | change)
    assert report.status == "invalid"
    assert message in report.findings[0].message


def test_integers_past_2_to_the_53_stay_exact():
    report = analyze(VIEW | {"sizes": [2**53 + 1, 3]})
    assert report.document()["result"]["max_offset"] == 3 * 2**53 + 2


def test_rank_128_is_accepted_with_a_symbol_in_every_size():
    sizes = [f"s{dim % 4}" for dim in range(128)]
    report = analyze(VIEW | {"sizes": sizes, "strides": ["*".join([*sizes[dim + 1 :], "1"]) for dim in range(128)]})
    assert (report.result["is_dense"], report.result["stride_mask"]) == (True, 2**64 - 1)


def test_example_values_never_change_the_result():
    symbolic = VIEW | {"sizes": ["s0", 3]}
    assert analyze(symbolic | {"values": {"s0": 2}}).result["layout"] == "strided"
