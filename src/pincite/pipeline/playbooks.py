"""The playbooks that come with pincite. They are files, and are stored and cited as any other document is."""

import os
from pathlib import Path
from typing import TypeVar

from pincite.model.errors import NotFoundError

Named = TypeVar("Named")
_FOLDER = Path(__file__).parents[1] / "review" / "requirements" / "data"


def shipped_names() -> list[str]:
    return sorted(path.stem.replace("buyer-", "playbook-") for path in _FOLDER.glob("*.txt"))


def shipped_playbook(name: str) -> Path:
    if name not in shipped_names():
        remedy = f"Name one of: {', '.join(shipped_names())}."
        raise NotFoundError("playbook_not_found", f"There is no playbook named {name[:200]!r}.", remedy)
    return _FOLDER / f"{name.replace('playbook-', 'buyer-')}.txt"


def or_shipped(requirements: Named) -> Named | Path:
    """A file or folder wins over a shipped playbook of the same name."""
    is_shipped = isinstance(requirements, str) and requirements in shipped_names() and not os.path.lexists(requirements)
    return shipped_playbook(str(requirements)) if is_shipped else requirements
