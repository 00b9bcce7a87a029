from explorer.core.report import Trace
from explorer.core.symbolic import Truth
from explorer.figures.decision import Leaf, Question, decision_figure
from tests.drawn import checked

TREE = Question("First?", Leaf("A"), Question("Second?", Question("Third?", Leaf("B"), Leaf("C")), Leaf("D")))


def test_only_the_recorded_path_is_lit_with_its_numbers():
    trace = Trace()
    trace.check("First?", Truth.UNKNOWN, row_size="<s0>")
    trace.check("Second?", True)
    trace.check("Third?", False)
    lit = [
        label.text for label in checked(decision_figure(TREE, trace.steps)).layout.annotations if "<b>" in label.text
    ]
    assert lit == [
        "<b>First?</b><br>row size = &lt;s0&gt;",
        *(f"<b>{text}</b>" for text in ("unknown", "Second?", "yes", "Third?", "no", "C")),
    ]
