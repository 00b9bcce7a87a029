"""The reference: finding codes and quirks, each with a live example, and the glossary. The address names the entry."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape

import streamlit as st

from explorer.core.analysis import analyze, replay
from explorer.core.case import Case
from explorer.core.kinds import KINDS, TOPICS
from explorer.core.report import AnyReport
from explorer.core.words import nearest_hint, shortened
from explorer.course.catalogue import lesson_for_finding
from explorer.documents.chinese_terms import CHINESE_NAMES, in_english
from explorer.documents.compiler_names import COMPILER_NAMES
from explorer.documents.glossary import GLOSSARY
from explorer.documents.report_html import SEVERITY_NOUNS, badge_html, findings_html
from explorer.figures.kinds import gallery
from explorer.formats.reference import Example, code_entries, example_case, matches, quirks
from explorer.ui.component import mount
from explorer.ui.state.session import go_to, open_case, session_store
from explorer.ui.widgets.chart import show_chart
from explorer.ui.widgets.controls import bound, text_control
from explorer.ui.widgets.report_parts import show_verdict
from explorer.ui.widgets.text import show_caption, show_error, show_facts, show_text

FIRST_CODE = "view.overlap"
MAX_EXAMPLE_FINDINGS = 2
TOPIC_TITLES = {topic.name: topic.title for topic in TOPICS}
EVIDENCE = {
    "run": ("seen on a CPU", "ok", "The compiler's own code did this when it was run on a CPU."),
    "read": ("read in the source", "warning", "This rests, at least in part, on reading the compiler's source."),
}
TERM_TABLES = {
    "Glossary": dict(sorted(GLOSSARY.items(), key=lambda item: item[0].casefold())),
    "The compiler's names": COMPILER_NAMES,
}
# Streamlit fills the tables in after this has run, and each one moves the marked row.
_REVEAL_MARKED = """function run() {
  const reveal = () => document.querySelector("tr.marked")?.scrollIntoView({ block: "center" });
  const sizes = new ResizeObserver(reveal);
  sizes.observe(document.querySelector("[data-testid=stMainBlockContainer] > div"));
  return () => sizes.disconnect();
}"""


@dataclass(frozen=True, slots=True)
class Row:
    """An entry in the list at the side. `label` and `caption` are Markdown, and `words` is what search looks at."""

    label: str
    caption: str
    words: str
    topic: str = ""


@dataclass(frozen=True, slots=True)
class Section:
    """`show` gets the chosen entry, and all that the search has left."""

    title: str
    rows: Callable[[], Mapping[str, Row]]
    show: Callable[[str, Sequence[str]], None]


def show_reference() -> None:
    controls = session_store().controls
    query = text_control(
        controls,
        "reference-search",
        "Search",
        st.sidebar.text_input,
        placeholder="Search in English or 中文",
        label_visibility="collapsed",
    )
    rows = {name: section.rows() for name, section in SECTIONS.items()}
    queries = {query, in_english(query)}
    found = {
        name: [key for key, row in each.items() if any(matches(wanted, row.words) for wanted in queries)]
        for name, each in rows.items()
    }
    # Leaving the page empties its address, so Back finds the entry here.
    name, _, asked = controls.values.get("reference", "code ").partition(" ")
    name, asked = next(((name, st.query_params[name]) for name in SECTIONS if name in st.query_params), (name, asked))
    if asked not in rows[name]:
        asked = {key.casefold(): key for key in rows[name]}.get(in_english(asked).casefold(), asked)
    if asked and asked not in rows[name]:
        show_error(f"There is no {name} {shortened(asked)!r}; {nearest_hint(asked, rows[name])}")
    # A search that leaves nothing in this section leads to one where it does.
    name = next((each for each in (name, *SECTIONS) if found[each]), "")
    if not name:
        show_text(f"Nothing in the reference has all of the words {shortened(query)!r}.")
        return
    is_listed = bool(rows[name][found[name][0]].topic)
    chosen = next((key for key in (asked, FIRST_CODE) if key in found[name]), found[name][0] if is_listed else "")
    controls.values["reference"] = f"{name} {chosen}"
    with st.sidebar:
        _show_sections(name, found)
        if is_listed:
            _show_list(name, chosen, {key: rows[name][key] for key in found[name]})
    SECTIONS[name].show(chosen, found[name])


def _show_sections(name: str, found: Mapping[str, Sequence[str]]) -> None:
    bound(
        st.segmented_control,
        "Section",
        "reference-section",
        name,
        lambda section: _turn_to(section, ""),
        options=[each for each in SECTIONS if found[each]],
        format_func=lambda each: SECTIONS[each].title,
        required=True,
        label_visibility="collapsed",
        width="stretch",
    )


def _show_list(name: str, chosen: str, rows: Mapping[str, Row]) -> None:
    """List the entries of the chosen one's topic, under the topics that have any."""
    by_topic: dict[str, list[str]] = {}
    for key, row in rows.items():
        by_topic.setdefault(row.topic, []).append(key)
    bound(
        st.pills,
        "Topic",
        "reference-topic",
        rows[chosen].topic,
        lambda topic: _turn_to(name, by_topic[topic][0]),
        options=list(by_topic),
        format_func=TOPIC_TITLES.__getitem__,
        required=True,
        label_visibility="collapsed",
    )
    keys = by_topic[rows[chosen].topic]
    bound(
        st.radio,
        "Entry",
        "reference-entry",
        chosen,
        partial(_turn_to, name),
        options=keys,
        format_func=lambda key: rows[key].label,
        captions=[rows[key].caption for key in keys],
        label_visibility="collapsed",
    )


def _turn_to(section: str, key: str) -> None:
    st.query_params.from_dict({section: key})


def _follow(section: str, key: str) -> None:
    session_store().controls.values.pop("reference-search", None)
    _turn_to(section, key)


def _code_rows() -> dict[str, Row]:
    return {
        code: Row(f"`{code}`", f"{SEVERITY_NOUNS[entry.severity].title()}: {entry.meaning}", entry.words, entry.topic)
        for code, entry in code_entries().items()
    }


def _show_code(code: str, _: Sequence[str]) -> None:
    entry = code_entries()[code]
    _show_title(code, badge_html(SEVERITY_NOUNS[entry.severity], entry.severity))
    show_text(entry.meaning)
    if entry.log_words:
        show_caption(f"In the compiler's log: {' · '.join(entry.log_words)}")
    related = {f"Quirk: {quirk.title}": ("quirk", slug) for slug, quirk in quirks().items() if code in quirk.findings}
    _show_picture(_show_example(entry.case, [code], related))


def _quirk_rows() -> dict[str, Row]:
    return {slug: Row(quirk.title, "", quirk.words, KINDS[quirk.kind].name) for slug, quirk in quirks().items()}


def _show_quirk(slug: str, _: Sequence[str]) -> None:
    quirk = quirks()[slug]
    label, style, sentence = EVIDENCE[quirk.evidence]
    _show_title(quirk.title, badge_html(label, style))
    show_text(quirk.text)
    show_caption(f"How sure: {sentence}\nIn practice: {quirk.reach}")
    report = _show_example(quirk.case, quirk.findings, {f"`{code}`": ("code", code) for code in quirk.findings})
    if quirk.result:
        show_facts({path: _plain(value) for path, value in quirk.values_in(report).items()})
    _show_picture(report)


def _show_terms(marked: str, terms: Sequence[str]) -> None:
    for title, meanings in TERM_TABLES.items():
        if rows := "".join(_term_html(term, meanings[term], term == marked) for term in terms if term in meanings):
            _show_title(title)
            st.html(f'<table class="rows">{rows}</table>')
    mount("reveal", _REVEAL_MARKED, "reveal-term", marked)


def _term_html(term: str, meaning: str, is_marked: bool) -> str:
    cells = f"<td>{escape(meaning)}</td>"
    if term in CHINESE_NAMES:
        cells = f'<td lang="zh-CN">{" / ".join(CHINESE_NAMES[term])}</td>{cells}'
    if is_marked:
        return f'<tr class="marked" aria-current="true"><th>▸ {escape(term)}</th>{cells}</tr>'
    return f"<tr><th>{escape(term)}</th>{cells}</tr>"


def _term_rows() -> dict[str, Row]:
    return {
        term: Row(term, "", " ".join([term, meaning, *CHINESE_NAMES.get(term, ())]))
        for each in TERM_TABLES.values()
        for term, meaning in each.items()
    }


def _show_title(title: str, badge: str = "") -> None:
    st.html(f'<div class="part-title"><h3 class="list-title">{escape(title)}</h3>{badge}</div>')


def _show_example(example: Example, codes: Sequence[str], related: Mapping[str, tuple[str, str]]) -> AnyReport:
    case = example_case(example)
    report = analyze(case)
    with st.container(horizontal=True, vertical_alignment="center"):
        if isinstance(case, Case):
            label, is_sample = f"Open on the {KINDS[case.kind].title} page", isinstance(example, str)
            st.button(label, type="primary", on_click=open_case, args=(case,), kwargs={"is_sample": is_sample})
        if codes and (lesson := lesson_for_finding(codes[0])):
            st.button(f"Lesson: {lesson.title}", on_click=_open_lesson, args=(lesson.slug,))
        for label, place in related.items():
            st.button(label, type="tertiary", icon=":material/arrow_forward:", on_click=_follow, args=place)
    show_caption(f"Example: {case.description}" if isinstance(case, Case) and case.description else _fields(example))
    show_verdict(report, replay(report))
    findings = [each for each in report.findings if each.code in codes and each.message not in report.verdict.reason]
    if findings:
        st.html(findings_html(findings[:MAX_EXAMPLE_FINDINGS]))
    return report


def _fields(example: Example) -> str:
    fields = {} if isinstance(example, str) else {key: value for key, value in example.items() if key != "kind"}
    return "Example" + ("" if "nodes" in fields else f": {_plain(fields)}")


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key.replace('_', ' ')} {_plain(item)}" for key, item in value.items())
    return f"[{', '.join(map(_plain, value))}]" if isinstance(value, list) else str(value)


def _show_picture(report: AnyReport) -> None:
    if main := next(gallery(report), None):
        show_caption(main[0])
        show_chart(main[1], "reference")


SECTIONS = {
    "code": Section("Findings", _code_rows, _show_code),
    "quirk": Section("Quirks", _quirk_rows, _show_quirk),
    "term": Section("Glossary", _term_rows, _show_terms),
}


def _open_lesson(slug: str) -> None:
    from explorer.ui.pages.learn.progress import session_progress  # No other page waits for Learn's imports.

    session_progress().turn_to(slug)
    st.query_params.pop("lesson", None)
    go_to("learn")
