"""A model's dump folder, written for the tests."""

from explorer.formats.files import contents
from tests.formats.texts import attr, block, graph, op, quoted

_KERNEL = block("asc_node", 'attr { name: "x" type: "Data" }') + 'graph_name: "kernel"'
FUSED = op("fused", attr("ascgraph", f"s: {quoted(_KERNEL)}"))


def stage_name(number, stage="Pass"):
    return f"ge_proto_{number:08}_graph_1_{stage}.txt"


def model_stages(count):
    """Stage N holds the graph gN, and the last is Build."""
    names = [*map(stage_name, range(count - 1)), stage_name(count - 1, "Build")]
    return {name: graph(f"g{number}", op("x")) for number, name in enumerate(names)}


def written(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def parsed_texts(monkeypatch):
    """Return a list that gets each text that is parsed from now on."""
    texts, read_as = [], contents.read_as
    monkeypatch.setattr(contents, "read_as", lambda *given: texts.append(given[1]) or read_as(*given))
    return texts
