import tomllib
from pathlib import Path

from explorer.ui.server import OPTIONS


def flattened(table, prefix=""):
    for key, value in table.items():
        yield from flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def test_both_ways_of_starting_use_the_same_options():
    config = Path(__file__).parents[2] / ".streamlit" / "config.toml"
    assert dict(flattened(tomllib.loads(config.read_text(encoding="utf-8")))) == OPTIONS
