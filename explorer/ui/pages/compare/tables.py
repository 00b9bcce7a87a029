"""A comparison as HTML: its gist, and tables with a column for each side."""

import json
from collections import Counter
from collections.abc import Sequence
from html import escape
from itertools import groupby

from explorer.core.compare.comparison import Comparison
from explorer.core.compare.nodes import Change, NodeChange
from explorer.core.compare.traces import StepPair
from explorer.core.compare.values import Difference
from explorer.core.report import Step
from explorer.core.words import counted, named_values, shortened
from explorer.documents.report_html import MAX_ROWS, badge_html, row_limit_html, subject_title
from explorer.documents.text_html import text_html, with_terms

GIST_FIELDS = 3
MAX_NODE_FIELDS = 8
_BADGES = [badge_html(letter, f"side-{letter}") for letter in "AB"]
_HEAD = f"<tr><td></td><td>{_BADGES[0]}</td><td>{_BADGES[1]}</td></tr>"
_CHANGE_STYLES = {Change.ADDED: "ok", Change.REMOVED: "error", Change.CHANGED: "warning"}


def gist_html(comparison: Comparison) -> str:
    """Return what differs in the input, and the first rule that differs."""
    if comparison.obstacle:
        return f'<section class="gist">{text_html(comparison.obstacle)}</section>'
    inputs = [_arrow_html(difference, 40) for difference in comparison.inputs[:GIST_FIELDS]]
    if (more := len(comparison.inputs) - GIST_FIELDS) > 0:
        inputs.append(counted(more, "more field"))
    counts = Counter(node.change for node in comparison.nodes.values())
    nodes = [badge_html(f"{counted(count, 'node')} {how}", _CHANGE_STYLES[how]) for how, count in counts.items()]
    items = "".join(f"<span>{item}</span>" for item in (*nodes, *inputs))
    same = "<span>Nothing: A and B have the same inputs. Choose another case for one of them.</span>"
    html = f'<div class="line"><b>What differs</b>{items or same}</div>'
    if comparison.parting is not None:
        html += _parting_html(comparison.steps[comparison.parting], comparison.parting, len(comparison.steps))
    elif items:
        title, sentence = comparison.agreement
        html += f'<div class="line"><b>{title}</b><span>{escape(sentence)}</span></div>'
    return f'<section class="gist">{html}</section>'


def differences_html(differences: Sequence[Difference]) -> str:
    rows = "".join(
        f'<tr><td><b>{escape(shortened(path, 100))}</b></td><td class="values">{_value_html(before, after)}</td>'
        f'<td class="values">{_value_html(after, before)}</td></tr>'
        for path, before, after in differences[:MAX_ROWS]
    )
    return f'<table class="rows sides">{_HEAD}{rows}</table>{row_limit_html(len(differences), "fields", advice="")}'


def steps_html(pairs: Sequence[StepPair], parting: int | None) -> str:
    """Return the rules that the sides answer differently, from a little before the parting."""
    rows = []
    for agrees, group in groupby(enumerate(pairs), key=lambda item: item[1].agrees):
        run = list(group)
        if agrees:
            alike = f"{counted(len(run), 'rule')} with the same answer"
            rows.append((run[0][0], f'<tr><td colspan="3" class="caption">{alike}</td></tr>'))
        else:
            rows += [(at, _step_row(pair, at, is_parting=at == parting)) for at, pair in run[:MAX_ROWS]]
    start = max(sum(at < (parting or 0) for at, _ in rows) - MAX_ROWS // 2, 0)
    shown = "".join(row for _, row in rows[start : start + MAX_ROWS])
    note = text_html("Only the rules near the first difference are listed.", "caption") if len(rows) >= MAX_ROWS else ""
    return f'<table class="rows sides">{_HEAD}{shown}</table>{note}'


def nodes_html(nodes: Sequence[NodeChange]) -> str:
    blocks = []
    for node in nodes[:MAX_ROWS]:
        fields = [f"<div>{_arrow_html(difference, 120)}</div>" for difference in node.differences[:MAX_NODE_FIELDS]]
        if (more := len(node.differences) - MAX_NODE_FIELDS) > 0:
            fields.append(text_html(f"… and {counted(more, 'more field')}", "caption"))
        blocks.append(
            f'<div class="node-change">{badge_html(node.change, _CHANGE_STYLES[node.change])} '
            f"<b>{escape(shortened(node.op))}</b> {escape(shortened(node.name, 100))}{''.join(fields)}</div>"
        )
    return "".join(blocks) + row_limit_html(len(nodes), "nodes", advice="")


def _parting_html(pair: StepPair, position: int, count: int) -> str:
    how = "The choices first differ" if pair.is_fork or not pair.is_shared else "Same choices; the numbers first differ"
    answers = "".join(
        f"<div>{badge} {_answer_html(step, other)}</div>"
        for badge, step, other in zip(_BADGES, pair, reversed(pair), strict=True)
    )
    return (
        f'<div class="line"><b>{how} at rule {position + 1:,} of {count:,}</b><span>{_question_html(pair)}</span></div>'
        f'<div class="answers">{answers}</div>'
    )


def _step_row(pair: StepPair, position: int, *, is_parting: bool) -> str:
    return (
        f'<tr class="{"parting" * is_parting}"><td>{position + 1:,}. {_question_html(pair)}</td>'
        f"<td>{_answer_html(pair.before, pair.after)}</td><td>{_answer_html(pair.after, pair.before)}</td></tr>"
    )


def _question_html(pair: StepPair) -> str:
    titles = (shortened(subject_title(step.subject)) for step in pair if step and step.subject)
    subjects = " / ".join(dict.fromkeys(titles))
    return with_terms(pair.step.question) + (subjects and f' <span class="caption">({escape(subjects)})</span>')


def _answer_html(step: Step | None, other: Step | None) -> str:
    if step is None:
        return '<span class="caption">not checked</span>'
    values = ", ".join(
        _marked(shortened(named_values({name: value}), 200), bool(other and other.values.get(name) != value))
        for name, value in step.values.items()
    )
    return f'<b>{escape(shortened(step.outcome, 200))}</b> <span class="values">{values}</span>'


def _arrow_html(difference: Difference, length: int) -> str:
    path, before, after = difference
    change = f"{_value_html(before, after, length)} → {_value_html(after, before, length)}"
    return f'{escape(shortened(path))} <span class="values">{change}</span>'


def _value_html(value: object, other: object, length: int = 400) -> str:
    """Of two lists of one length, the items that differ are marked."""
    text = "none" if value is None else _text(value)
    if isinstance(value, list) and isinstance(other, list) and len(value) == len(other) and len(text) <= length:
        return f"[{', '.join(_marked(_text(item), item != twin) for item, twin in zip(value, other, strict=True))}]"
    return escape(shortened(text, length))


def _text(value: object) -> str:
    return value if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False).replace('"', "") or '""'


def _marked(text: str, is_marked: bool) -> str:
    return f"<mark>{escape(text)}</mark>" if is_marked else escape(text)
