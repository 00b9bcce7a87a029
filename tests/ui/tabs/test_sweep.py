from tests.ui.app_page import AppPage


def test_a_long_sweep_waits_for_its_button_and_one_past_the_limit_is_refused():
    page = AppPage("sliced_rows", report_tab="Sweep")
    for field in page.app.main.text_input:
        if text := {"From": "1", "To": "200", "Step": "1"}.get(field.label):
            field.set_value(text)
    assert any(button.label.startswith("Sweep 40,000 cells") for button in page.run().app.button)
    assert "Raising" not in page.text
    assert "40,000 cells, not 201 × 200" in page.set("To", "201").text
