"""Answers about long contracts, tenders and filings, each proved by a character-exact highlight."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

# Nothing leaves the machine unless a setting names the address. These libraries read their switch on import.
for _name in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):
    os.environ.setdefault(_name, "1")
os.environ.setdefault("PADDLE_PDX_DISABLE_MODEL_SOURCE_CHECK", "True")

if TYPE_CHECKING:
    from pincite.client import Client
    from pincite.library import Library
    from pincite.model.answer import Answer, Check, Citation
    from pincite.model.comparison import Change, Comparison, Grid
    from pincite.model.document import Box, Document, DocumentInfo
    from pincite.model.errors import PinciteError

__all__ = [
    "Answer",
    "Box",
    "Change",
    "Check",
    "Citation",
    "Client",
    "Comparison",
    "Document",
    "DocumentInfo",
    "Grid",
    "Library",
    "PinciteError",
]

# Loaded on first use: the parser's subprocess and `pincite --help` import this package too.
_MODULES = {
    "Answer": "model.answer",
    "Box": "model.document",
    "Change": "model.comparison",
    "Check": "model.answer",
    "Citation": "model.answer",
    "Client": "client",
    "Comparison": "model.comparison",
    "Document": "model.document",
    "DocumentInfo": "model.document",
    "Grid": "model.comparison",
    "Library": "library",
    "PinciteError": "model.errors",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'pincite' has no attribute {name!r}")
    return getattr(import_module(f"pincite.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
