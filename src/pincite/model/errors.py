"""Every failure that a user can act on. Front doors render these and nothing else."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ErrorInfo:
    """A failure as data, for results that report one and carry on."""

    code: str
    message: str
    remedy: str = ""


class PinciteError(Exception):
    """The root of all errors: a stable `code`, what went wrong, and what to do about it."""

    def __init__(self, code: str, message: str, remedy: str = "") -> None:
        super().__init__(code, message, remedy)
        self.code, self.message, self.remedy = code, message, remedy

    def __str__(self) -> str:
        return f"{self.message} {self.remedy}".strip()

    @property
    def info(self) -> ErrorInfo:
        return ErrorInfo(self.code, self.message, self.remedy)


class InputError(PinciteError):
    """A file, question or setting cannot be used as given. Trying again will not help."""


class NotFoundError(PinciteError):
    """No such document, job, page or shard."""


class SetupError(PinciteError):
    """An extra, a program or a model is not installed."""


class UnavailableError(PinciteError):
    """A service, the disk or a subprocess failed. Trying again may help."""


def missing_extra(extra: str, purpose: str) -> SetupError:
    return SetupError(
        "missing_extra",
        f"{purpose} needs the '{extra}' extra, which is not installed.",
        f"In the pincite checkout, run: pip install '.[{extra}]'",
    )
