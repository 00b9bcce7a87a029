"""Figures as plotly's own objects, once plotly has vouched for them."""

import json

from explorer.figures.kinds import gallery


def checked(figure):
    """Pages send a figure to plotly.js unchecked, so it must be valid and need none of plotly.py's shorthands."""
    validated = figure.to_plotly()
    assert without_blanks(json.loads(figure.to_json())) == without_blanks(json.loads(validated.to_json()))
    return validated


def checked_gallery(report):
    return ((title, checked(figure)) for title, figure in gallery(report))


def without_blanks(value):
    if isinstance(value, dict):
        members = {name: without_blanks(member) for name, member in value.items()}
        return {name: member for name, member in members.items() if member not in (None, {}, [])}
    return list(map(without_blanks, value)) if isinstance(value, list) else value
