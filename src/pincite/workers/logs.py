"""Logs as JSON lines. They hold ids and codes; an exception's message may quote a document, so it is left out."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime

from pincite.model.errors import ErrorInfo, PinciteError

_logger = logging.getLogger("pincite")
# The messages of these name folders and hosts. They are for the operator's log, not for clients.
_OPERATORS_ERRORS = {
    "database_unavailable": "The service cannot reach its database.",
    "storage_unavailable": "The service cannot reach its file storage.",
    "disk_full": "The service's disk is full.",
    "damaged_store": "A file or table of the service is missing or damaged.",
}


def log(event: str, level: int = logging.INFO, /, **facts: object) -> None:
    _logger.log(level, event, extra={"facts": facts})


def log_failure(event: str, error: BaseException, **facts: object) -> None:
    if isinstance(error, PinciteError):
        detail = {"detail": error.message} if error.code in _OPERATORS_ERRORS else {}
        log(event, logging.WARNING, code=error.code, **detail, **facts)
    else:
        _logger.error(event, exc_info=error, extra={"facts": facts})


def for_clients(error: BaseException) -> ErrorInfo:
    if not isinstance(error, PinciteError):
        return ErrorInfo("internal_error", f"pincite failed with {type(error).__name__}.", "Its log says where.")
    if error.code in _OPERATORS_ERRORS:
        return ErrorInfo(error.code, _OPERATORS_ERRORS[error.code], "Try again later; its log has the details.")
    return error.info


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "event": record.getMessage(),
            **getattr(record, "facts", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            line["exception"] = type(error).__name__
            line["trace"] = [f"{at.filename}:{at.lineno} {at.name}" for at in traceback.extract_tb(error.__traceback__)]
        return json.dumps(line, default=str)


def configure(level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonLines())
    # Other libraries stay at warnings, since their debug lines can hold request bodies.
    logging.basicConfig(level=logging.ERROR if level == "error" else logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    _logger.setLevel(level.upper())
