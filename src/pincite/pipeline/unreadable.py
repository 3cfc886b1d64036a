"""Going on past a file that cannot be read, where the caller has asked for that."""

from collections.abc import Iterator
from contextlib import contextmanager

from pincite.model.document import Note
from pincite.model.errors import InputError, PinciteError

_OF_THE_REQUEST = frozenset({"bad_setting", "cancelled", "foreign_origin", "unauthorized"})
# Faults of the machine that one kind of file meets and the others do not.
_OF_ONE_FILE = frozenset({"missing_extra", "missing_libreoffice", "ocr_disabled", "parser_crashed"})


class Skipped:
    """The files that one call has passed over. Unless `allowed`, the first of them fails the call."""

    def __init__(self, allowed: bool) -> None:
        self._allowed = allowed
        self._failures: list[tuple[str, PinciteError]] = []

    @contextmanager
    def reading(self, name: str) -> Iterator[None]:
        try:
            yield
        except PinciteError as error:
            is_input = isinstance(error, InputError) and error.code not in _OF_THE_REQUEST
            if not (self._allowed and (is_input or error.code in _OF_ONE_FILE)):
                raise
            self._failures.append((name, error))

    def notes(self, files_read: int) -> tuple[Note, ...]:
        """With no file read there is nothing to go on with, and the first failure is raised."""
        if self._failures and not files_read:
            raise self._failures[0][1]
        return tuple(Note("file_skipped", f"{name} was left out. {error}") for name, error in self._failures)
