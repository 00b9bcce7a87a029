import subprocess
import sys

import pytest

from explorer.core.kinds import TOPICS, rules_of
from explorer.formats.samples import sample_paths

ANALYSIS = """
import json, sys
from explorer import analyze

assert analyze(json.load(open(sys.argv[1], encoding="utf-8"))).case
print(*(name for name in sys.modules if name.startswith("explorer.")))
"""


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.name)
def test_a_record_has_the_kinds_that_the_table_lists(topic):
    kinds = rules_of(topic.kinds[0]).kinds
    assert tuple(kinds) == topic.kinds
    for name, kind in kinds.items():
        assert kind.case_type.model_fields["kind"].default == name
        assert ("nodes" in kind.case_type.model_fields) == topic.has_nodes


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.name)
def test_an_analysis_imports_no_adviser_sweeper_or_unrelated_topic(topic):
    sample = next(iter(sample_paths(*topic.kinds).values()))
    names = subprocess.check_output([sys.executable, "-c", ANALYSIS, sample], text=True).split()
    parts = {part for name in names if name != "explorer.core.advice" for part in name.split(".")}
    assert parts.isdisjoint({"advice", "sweep", "figures", "roll", "split", "memory"} - {topic.name})
