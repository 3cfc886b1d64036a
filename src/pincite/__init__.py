"""Answers about long contracts, tenders and filings, each proved by a character-exact highlight.

Only the names in `__all__` are public. Every module and package below this one is private, and may change.
"""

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
    from pincite.model.answer import (
        Answer,
        Calculation,
        Check,
        Citation,
        Finding,
        Match,
        Passage,
        SignOff,
        Usage,
        Value,
    )
    from pincite.model.brief import Brief, BriefItem
    from pincite.model.collection import Added, Collection, SearchResult
    from pincite.model.comparison import Change, ComparedDocument, Comparison, Edit, Grid, GridRow, QuantityChange
    from pincite.model.constraints import Constraints, Place, QuantityConstraint
    from pincite.model.document import Box, Cell, Document, DocumentInfo, Note, Page, Row, Section
    from pincite.model.errors import ErrorInfo, InputError, NotFoundError, PinciteError, SetupError, UnavailableError
    from pincite.model.progress import Progress
    from pincite.model.review import Review, ReviewResult, ReviewRow
    from pincite.model.stored import StoredDocument

__all__ = [
    "Added",
    "Answer",
    "Box",
    "Brief",
    "BriefItem",
    "Calculation",
    "Cell",
    "Change",
    "Check",
    "Citation",
    "Client",
    "Collection",
    "ComparedDocument",
    "Comparison",
    "Constraints",
    "Document",
    "DocumentInfo",
    "Edit",
    "ErrorInfo",
    "Finding",
    "Grid",
    "GridRow",
    "InputError",
    "Library",
    "Match",
    "NotFoundError",
    "Note",
    "Page",
    "Passage",
    "PinciteError",
    "Place",
    "Progress",
    "QuantityChange",
    "QuantityConstraint",
    "Review",
    "ReviewResult",
    "ReviewRow",
    "Row",
    "SearchResult",
    "Section",
    "SetupError",
    "SignOff",
    "StoredDocument",
    "UnavailableError",
    "Usage",
    "Value",
]

# Loaded on first use: the parser's subprocess and `pincite --help` import this package too.
_MODELS = (
    "errors",
    "progress",
    "document",
    "constraints",
    "answer",
    "brief",
    "comparison",
    "review",
    "stored",
    "collection",
)


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'pincite' has no attribute {name!r}")
    homes = [name.lower()] if name in ("Client", "Library") else [f"model.{model}" for model in _MODELS]
    modules = (import_module(f"pincite.{home}") for home in homes)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return __all__
