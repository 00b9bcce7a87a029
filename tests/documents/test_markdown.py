import json

from markdown_it import MarkdownIt

from explorer import analyze
from explorer.documents.markdown import report_markdown


def test_names_and_expressions_stay_text_and_the_case_can_be_copied_back():
    name = "```\n![x](y) <b>"
    case = {"version": 1, "kind": "view", "name": name, "sizes": [2, 2], "strides": ["s0*s1*s2", 1]}
    tokens = MarkdownIt().parse(report_markdown(analyze(case), None))
    verdict, findings, quoted = (token.content for token in tokens if token.type == "fence")
    assert verdict.startswith(f"{name}\nUnsupported layout")
    assert "Dim 0's stride s0*s1*s2" in verdict
    assert "view.unprovable_stride: See the verdict above." in findings
    assert json.loads(quoted) == case
