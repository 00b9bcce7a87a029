"""Names that Markdown, HTML, LaTeX, plotly, a terminal or a spreadsheet would take for its own, and cases with them."""

import json
import re

from explorer.formats.samples import sample_paths

IMAGE = "<img src=x onerror=alert(1)>"
MARKUP = ("<b>x</b>", "**x**", "$x^2$", "[red]x", "[x](y)", ":smile:", "%{x}", "=1+1", "注意力", "&lt;")
LONG = "long" * 125


def renamed(sample, rename):
    """Return a sample's data, with its own name and that of each node and axis passed through `rename`."""
    document = json.loads(sample_paths()[sample].read_text(encoding="utf-8"))
    parts = [document, *document.get("nodes", ()), *document.get("axes", ())]
    names = {part["name"] if isinstance(part, dict) else part for part in parts}

    def walk(value, key=""):
        if isinstance(value, dict):
            return {key: walk(item, key) for key, item in value.items()}
        if isinstance(value, list):
            return [walk(item, key) for item in value]
        if isinstance(value, str) and key in ("name", "node", "inputs", "axes", "vectorized_axes"):
            name, port = re.fullmatch(r"(.*?)(:\d+)?", value).groups("")
            return rename(name) + port if name in names else value
        return value

    return walk(document)
