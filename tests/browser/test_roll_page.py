from playwright.sync_api import expect


def test_edit_follow_an_element_and_reopen_the_share_link(visitor):
    visitor.open("/roll")
    expect(visitor.verdict).to_contain_text("tiling key 30001")

    visitor.click_point("elements", "source", 12, 8, hover="element 140")
    expect(visitor.main).to_contain_text("source [8, 12] (element 140) → core 2, tile 3 → result [0, 1] (element 1)")
    visitor.tab("Cores and tiles")
    expect(visitor.main).to_contain_text("5 elements from element 139")
    visitor.click_point("cores", "cores", 3, 20, hover="core 3")
    expect(visitor.main).to_contain_text("3 rows of 11 elements from element 144")

    visitor.type("Shifts", "4, 8")
    with visitor.rerun():
        visitor.sidebar.get_by_text("Platform parameters").click()
    visitor.type("Cores", "2")
    expect(visitor.verdict).to_contain_text("Whole rows: 2 tiles on 2 cores")

    visitor.open_share_link()
    expect(visitor.verdict).to_contain_text("Whole rows: 2 tiles on 2 cores")
    expect(visitor.field("UB, bytes")).to_have_value("2560")


def test_a_real_shape_in_the_opening_sample_offers_the_real_chip(visitor):
    visitor.open("/roll")
    visitor.type("Shape", "4096,4096")
    expect(visitor.verdict).to_contain_text("on 4 cores (teaching chip)")

    visitor.press("Set Platform to ascend950")
    expect(visitor.verdict).to_contain_text("on 64 cores")
    expect(visitor.verdict).to_contain_text("For Ascend 950, in torch.roll")
    expect(visitor.page.get_by_role("textbox", name="Shape", exact=True)).to_have_value("4096,4096")


def test_bad_input_is_explained_beside_its_field_and_the_picture_stays(visitor):
    visitor.open("/roll")
    for label, text, message, good in [
        ("Shape", "12, 16*", "'16*' is not a complete number", "12, 16"),
        ("Shifts", "4", "1 shift for 2 dims", "4, 5"),
        ("Dims", "0, 2", "Dim 2 is out of range", "0, 1"),
        ("Shape", "9**9**9", "an exponent must be", "12, 16"),
    ]:
        visitor.type(label, text)
        expect(visitor.sidebar.get_by_role("alert")).to_contain_text(message)
        assert visitor.trace("elements", "result")["text"][4][4:7] == ["15", "0", "1"]
        visitor.type(label, good)


def test_observed_figures_stand_against_ours_until_the_platform_is_right(visitor):
    visitor.open("/roll?sample=observed_on_other_platform")
    expect(visitor.main.get_by_role("row").filter(has_text="maxElements").first).to_contain_text("6348865536 differs")

    visitor.choose("Platform", "unit_test")
    expect(visitor.main).to_contain_text("64 equal the observed ones")
    expect(visitor.main).to_contain_text("roll.observed_matches")
