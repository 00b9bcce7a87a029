"""What to say of a text that has no known format: what was seen in it, and what to paste."""

import re

from explorer.core.words import shortened

_PASTE_VIEW = "Paste what print(x.shape, x.stride()) shows, or type the sizes and strides as [4, 8] / [8, 1]"
_PASTE_ANY = "Paste a tensor's sizes and strides, the PyTorch code that makes it, or a whole traceback, log or dump"
# The first that is found is said. {} is what the pattern's group matched.
_SIGHTS = {
    r"\A\s*+\Z()": "the text is empty",
    r"([\x00-\x08])": "the file is not text",
    r'\A\s*+((?:\[\s*+)?\{\s*+")': 'this is JSON, but not a case, which has "version": 1 and a "kind". ' + _PASTE_ANY,
    r"\A\s*+(https?://)\S++\s*+\Z": "this address contains no case, and web pages are not fetched. " + _PASTE_ANY,
    r"(?i)strides?(?:\(\))? *+[=:\n]\s*+([(\[][-\d, ]{1,200}+[)\]])": (
        "the strides {} come with no sizes of a tensor. " + _PASTE_VIEW
    ),
    r"([(\[] ?-?\d++(?:[,\uff0c] ?-?\d++){1,30}+,?[)\]])": (
        "the text has lists of numbers, such as {}, but does not say that they are a tensor's sizes or strides. "
        + _PASTE_VIEW
    ),
    r"(Traceback) \(most recent": "this traceback contains no kernel graph, and no sizes or strides. " + _PASTE_VIEW,
}


def why_unrecognised(text: str) -> str:
    for pattern, message in _SIGHTS.items():
        if found := re.search(pattern, text.removeprefix("\ufeff")):
            return message.replace("{}", shortened(found[1]))
    return f"the text is not recognised. {_PASTE_ANY}"
