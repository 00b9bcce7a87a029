from tests.ui.test_samples import open_sample


def workspace(app):
    return app.session_state["workspaces"]["memory"]


def headline(app):
    assert not app.exception
    return workspace(app).report.verdict.headline


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def flag(app):
    app.session_state["memory-fold-Flags of the node"] = True
    return app.run().checkbox("memory-edit-continuous_input")


def problems(app):
    return [html.proto.body for html in app.sidebar.get("html") if 'role="alert"' in html.proto.body]


def test_a_flag_can_be_taken_off_and_put_back():
    app = open_sample("misplaced_gradient")
    flag(app).uncheck().run()
    assert headline(app) == "No continuous-memory constraints"
    flag(app).check().run()
    assert headline(app) == "head/grad_weight is at 1,049,088, but GE expects 1,040,896"


def test_inputs_can_be_removed_to_the_last_and_added_again():
    app = open_sample("misplaced_gradient")
    assert headline(press(app, "Remove input 0")) == "Memory checks pass"
    for _ in range(3):
        press(app, "Remove input 0")
    assert workspace(app).case.nodes[5].inputs == ()
    press(press(app, "Add input"), "Add input")
    assert headline(app) == "Memory checks pass"


def test_a_bad_number_stays_in_its_field_and_is_forgotten_with_the_tensor():
    app = open_sample("misplaced_gradient")
    app.text_input("memory-edit-Offset").input("2**63").run()
    assert app.text_input("memory-edit-Offset").value == "2**63"
    assert problems(app)
    app.selectbox("memory-choice-Tensor").select("norm/grad_gamma (input 2)").run()
    assert (app.text_input("memory-edit-Offset").value, problems(app)) == ("1356800", [])


def test_what_was_typed_does_not_carry_over_to_another_node():
    app = open_sample("gradient_fusion")
    app.text_input("memory-edit-Size").input("448 + 1").run()
    app.selectbox("memory-choice-Constrained node").select_index(1).run()
    assert app.text_input("memory-edit-Size").value == "448"


def test_a_list_entry_can_follow_the_tensor():
    app = open_sample("offset_list_mismatch")
    app.text_input("memory-edit-List entry").input("2,048").run()
    assert headline(app) == "Memory checks pass"


def test_the_list_is_searched_by_name():
    app = open_sample("nested_splits")
    app.session_state["memory-tabs-pictures"] = "Constrained nodes"
    app.run().text_input("memory-search").input("SIGMOID")
    app.session_state["memory-tabs-pictures"] = "Constrained nodes"
    assert app.run().dataframe[0].value["Node"].tolist() == ["split_sigmoids"]
