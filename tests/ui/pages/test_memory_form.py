from tests.ui.app_page import AppPage


def headline(page):
    return page.document.report.verdict.headline


def test_a_flag_can_be_taken_off_and_put_back():
    page = AppPage("misplaced_gradient").unfold("Flags of the node")
    assert headline(page.set("Continuous inputs", False)) == "No continuous-memory constraints"
    assert (
        headline(page.set("Continuous inputs", True))
        == "Memory check fails: head/grad_weight is at 1,049,088, but GE expects 1,040,896"
    )


def test_a_bad_number_stays_with_its_tensor():
    page = AppPage("misplaced_gradient")
    [first] = page.set("Offset", "2**63").texts("Tensor")
    assert (page.texts("Offset"), bool(page.alerts)) == (["2**63"], True)
    page.set("Tensor", "norm/grad_gamma (input 2)")
    assert (page.texts("Offset"), page.alerts) == (["1356800"], "")
    assert page.set("Tensor", first).texts("Offset") == ["2**63"]


def test_a_sum_stays_as_it_was_typed_while_other_fields_are_edited():
    page = AppPage("gradient_fusion").set("Size", "4", "448", "448 + 1").set("Offset", "512")
    assert page.texts("Size") == ["448 + 1"]
    assert page.press("undo").press("undo").document.sample == "gradient_fusion"


def test_a_list_entry_can_follow_the_tensor():
    page = AppPage("offset_list_mismatch").set("List entry", "2,048")
    assert (headline(page), page.texts("List entry")) == ("Memory checks pass", ["2,048"])


def test_the_list_is_searched_by_name():
    page = AppPage("nested_splits", tab="Constrained nodes").set("Search", "SIGMOID")
    assert page.app.dataframe[0].value["Node"].tolist() == ["split_sigmoids"]
