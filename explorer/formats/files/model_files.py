"""Saved models, which are told by their bytes only to say what to open instead."""

import re
import zipfile

from explorer.core.errors import CaseError
from explorer.formats.files.listing import UNREADABLE, File
from explorer.formats.profiles.patterns import ONNX_ADVICE

_EXPORT = (
    "a .pt2 archive is not read, since loading one can run code. Save the text of print(torch.export.load(path)) "
    "and open that, or call explorer.scan(torch.export.load(path))"
)
_WEIGHTS = (
    "a PyTorch checkpoint does not state the model's calls. Call explorer.scan(model, *inputs).save(path), "
    "and open that file"
)
_EXPORT_MEMBER = re.compile(r"(?:[^/]*/)?(?:archive_format|serialized_exported_program\.json)")
_CHECKPOINT_MEMBER = re.compile(r"[^/]*/data\.pkl")
# The IR version, and then the producer, its version, the domain, the model's version, its text, its graph or an opset.
_ONNX_START = re.compile(rb"\x08[\x03-\x1f][\x12\x1a\x22\x28\x32\x3a\x42]")
_SAFETENSORS_START = re.compile(rb'(?s).{4}\0{4}\{"')


def refuse_model_file(file: File) -> None:
    """Raise what to do with a saved model, however large it is."""
    if _ONNX_START.match(head := file.read(16)):
        raise CaseError("", ONNX_ADVICE)
    if _SAFETENSORS_START.match(head):
        raise CaseError("", _WEIGHTS)
    names = _member_names(file) if file.is_zip else []
    if any(map(_EXPORT_MEMBER.fullmatch, names)):
        raise CaseError("", _EXPORT)
    if any(map(_CHECKPOINT_MEMBER.fullmatch, names)):
        raise CaseError("", _WEIGHTS)


def _member_names(file: File) -> list[str]:
    try:
        with file.opener() as stream:
            return zipfile.ZipFile(stream).namelist()
    except UNREADABLE:
        return []  # Opening it as a zip says what is wrong.
