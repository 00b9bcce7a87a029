from playwright.sync_api import expect

from scripts.browser import Visitor


def test_the_first_lesson_opens_with_its_fields_filled(visitor):
    visitor.open("/learn")
    expect(visitor.page.get_by_role("textbox", name="Strides", exact=True).first).to_have_value("4, 1")


def test_a_lesson_is_played_through_and_outlasts_a_visit_to_a_full_page(visitor, tmp_path):
    page, main = visitor.page, visitor.main
    visitor.open("/learn?lesson=layout-classes")
    with visitor.rerun():
        main.get_by_role("radio", name="a broadcast", exact=True).click()
    expect(main).to_contain_text("The strides [0, 1] give the class zero_stride_compact")

    runs = visitor.finished_runs
    main.locator(".updatemenu-button", has_text="Play").click()
    expect(main).to_contain_text("The class is strided.")
    assert visitor.finished_runs == runs

    expect(main).not_to_contain_text("The walk never reorders")
    visitor.press("dense")
    expect(main).to_contain_text("You said dense, and it is unsupported")
    visitor.type("Your strides", "0, 0, 1")
    expect(main).not_to_contain_text("Solved")
    visitor.type("Your strides", "8, 0, 1")
    expect(main).to_contain_text("Solved")
    expect(visitor.sidebar).to_contain_text("1 of 10 lessons done")

    with visitor.rerun():
        page.get_by_role("button", name="Open on the View page").filter(visible=True).last.click()
    expect(page.get_by_role("textbox", name="Strides", exact=True)).to_have_value("8, 0, 1")
    with visitor.rerun():
        page.get_by_role("link", name="Learn").click()
    expect(main).to_contain_text("You said dense")
    expect(page.get_by_role("textbox", name="Your strides")).to_have_value("8, 0, 1")
    expect(main.get_by_text("Solved")).to_be_in_viewport()

    visitor.open("/learn?lesson=layout-classes")
    expect(main).to_contain_text("You said dense")
    expect(page.get_by_role("textbox", name="Your strides")).to_have_value("8, 0, 1")
    expect(visitor.sidebar).to_contain_text("1 of 10 lessons done")
    other_tab = visitor.context.new_page()
    other_tab.goto(page.url)
    expect(other_tab.get_by_text("1 of 10 lessons done")).to_be_visible()
    other_tab.get_by_role("button", name="Start over").click()
    other_tab.get_by_role("button", name="Forget all my answers").click()
    expect(visitor.sidebar).to_contain_text("0 of 10 lessons done")
    other_tab.close()

    with page.expect_download() as download:
        page.get_by_role("button", name="Handout").click()
    download.value.save_as(tmp_path / "handout.html")
    visitor.press("Next:")
    expect(main.get_by_role("heading", name="What a gather reads")).to_be_in_viewport()
    assert page.url.endswith("/learn?lesson=gather")

    page.goto((tmp_path / "handout.html").as_uri())
    expect(page.get_by_text("The walk never reorders")).to_be_hidden()
    page.get_by_text("Answer", exact=True).click()
    expect(page.get_by_text("overlap: 1 < 10")).to_be_visible()


def test_a_chinese_browser_starts_in_chinese_and_the_switch_keeps_the_answers(visitor):
    reader = Visitor(visitor.context.browser, visitor.base_url, locale="zh-CN")
    reader.open("/learn?lesson=layout-classes")
    with reader.rerun():
        reader.main.get_by_role("radio", name="有广播", exact=True).click()
    expect(reader.main).to_contain_text("步长 [0, 1] 对应的类别是 zero_stride_compact")
    reader.type("你的步长", "8, 0, 1")
    expect(reader.main).to_contain_text("已完成。")

    with reader.rerun():
        reader.sidebar.get_by_role("radio", name="English").click()
    expect(reader.main.get_by_role("radio", name="a broadcast", exact=True)).to_be_checked()
    expect(reader.main).to_contain_text("Solved")
    reader.reload()
    expect(reader.field("Your strides")).to_have_value("8, 0, 1")
    reader.context.close()
