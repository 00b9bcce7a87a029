from tests.ui.test_samples import open_sample


def text_of(app):
    return " ".join(html.proto.body for html in app.get("html"))


def test_a_long_sweep_waits_for_its_button_and_one_past_the_limit_is_refused():
    app = open_sample("sliced_rows")
    app.session_state["view-tabs-report"] = "Sweep"
    app.run()
    for knob in ("size of dim 1", "stride of dim 0"):
        for field, text in (("From", "1"), ("To", "200"), ("Step", "1")):
            app.text_input(key=f"view-sweep-{knob} {field}").set_value(text)
    app.session_state["view-tabs-report"] = "Sweep"
    app.run()
    assert any(button.label.startswith("Sweep 40,000 cells") for button in app.button)
    assert "Raising" not in text_of(app)

    app.text_input(key="view-sweep-size of dim 1 To").set_value("201")
    app.session_state["view-tabs-report"] = "Sweep"
    assert "40,000 cells, not 201 × 200" in text_of(app.run())
