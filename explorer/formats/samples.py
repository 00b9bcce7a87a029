"""The named sample cases that ship with the package."""

from functools import cache
from pathlib import Path

from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.core.kinds import KINDS
from explorer.core.words import nearest_hint, shortened
from explorer.formats.files.opening import read_paths

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the samples inside the package, and a checkout beside it.
SAMPLES_FOLDER = (_PACKAGE if (_PACKAGE / "sample_graphs").is_dir() else _PACKAGE.parent) / "sample_graphs"

_CAPITALS = ("bert", "detr", "kv", "mri", "nchw", "nhwc", "qkv", "rwkv", "simt", "sk", "ub")
_SPELLINGS = {word: word.upper() for word in _CAPITALS} | {
    "deepseek": "DeepSeek",
    "gib": "GiB",
    "gpt2": "GPT-2",
    "moe": "MoE",
    "resnet": "ResNet",
    "rope": "RoPE",
}


def sample_paths(*kinds: str) -> dict[str, Path]:
    """Return the samples of the given kinds, or of all, by name."""
    return {path.stem: path for kind in kinds or KINDS for path in sorted((SAMPLES_FOLDER / kind).glob("*.json"))}


def sample_title(name: str) -> str:
    """Return a sample's name as it is written in a list.

    >>> sample_title("split_qkv_decode"), sample_title("gpt2_token_embedding")
    ('Split QKV decode', 'GPT-2 token embedding')
    """
    first, *rest = name.split("_")
    return " ".join([_SPELLINGS.get(first, first.capitalize()), *(_SPELLINGS.get(word, word) for word in rest)])


@cache
def _read_sample(path: Path) -> Case | InvalidCase:
    return read_paths([path])[0]


def load_sample(name: str) -> Case | InvalidCase:
    paths = sample_paths()
    if name not in paths:
        return InvalidCase((CaseError("sample", f"none is named {shortened(name)!r}; {nearest_hint(name, paths)}"),))
    return _read_sample(paths[name])
