"""The files that tools may read: those under the folders that the user named, and over HTTP none."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pincite.model.errors import InputError
from pincite.store.values import storable


@dataclass(frozen=True)
class Folders:
    paths: tuple[Path, ...] = ()

    @classmethod
    def of(cls, named: Sequence[Path]) -> "Folders":
        for folder in named:
            if not folder.expanduser().is_dir():
                raise InputError("file_not_found", f"{folder} is not a folder.", "Name folders that exist.")
        return cls(tuple(folder.expanduser().resolve() for folder in named))

    def allowed(self, name: str) -> Path:
        """A relative name counts from the folders. A refusal never tells whether something exists outside them."""
        if not self.paths:
            remedy = "Name stored documents by their ids, which `list` and `search` give."
            raise InputError("file_not_allowed", f"{name[:200]!r} is no document's id, and no file is read.", remedy)
        candidates = [folder / storable(name) for folder in self.paths]
        inside = [path for path in candidates if self._holds(path)]
        path = next(filter(os.path.exists, inside), next(iter(inside), None))
        # A link inside a folder may lead out of it.
        within = (Path(top, file) for top, _, files in os.walk(path) for file in files) if path else ()
        if not path or not all(map(self._holds, within)):
            remedy = f"Name files under: {', '.join(map(str, self.paths))}."
            raise InputError("file_not_allowed", f"{name[:200]!r} leads outside the allowed folders.", remedy)
        return path

    def _holds(self, path: Path) -> bool:
        return any(map(Path(os.path.realpath(path)).is_relative_to, self.paths))
