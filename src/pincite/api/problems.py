"""Errors as RFC 9457 problem documents."""

from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from pincite.api.service import JsonReply
from pincite.model.errors import ErrorInfo, InputError, NotFoundError, PinciteError, SetupError, UnavailableError
from pincite.store.values import storable
from pincite.workers.logs import for_clients, log_failure

MEDIA_TYPE = "application/problem+json"
_STATUS_OF_KIND = {InputError: 422, NotFoundError: 404, SetupError: 501, UnavailableError: 503}
_STATUS_OF_CODE = {
    "unauthorized": 401,
    "foreign_origin": 403,
    "collection_exists": 409,
    "document_not_ready": 409,
    "document_failed": 409,
    "idempotency_in_flight": 409,
    "request_too_large": 413,
    "too_large": 413,
    "rate_limited": 429,
    "queue_full": 429,
    "disk_full": 507,
}
_RETRY_SECONDS = {"rate_limited": 1, "idempotency_in_flight": 1, "document_not_ready": 1, "queue_full": 5}


@dataclass(frozen=True, slots=True)
class Problem:
    """`code` is stable, and the list of codes may grow."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    remedy: str


def problem_for(error: BaseException) -> Response:
    info = for_clients(error)
    of_kind = next((status for kind, status in _STATUS_OF_KIND.items() if isinstance(error, kind)), 500)
    status = _STATUS_OF_CODE.get(info.code, of_kind)
    headers = {"www-authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else {}
    if wait := _RETRY_SECONDS.get(info.code, 5 if isinstance(error, UnavailableError) else 0):
        headers["retry-after"] = str(getattr(error, "retry_after", wait))
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        log_failure("request_failed", error)
    return _problem(status, info, headers)


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Problem, "description": HTTPStatus(status).phrase} for status in statuses}


def install(app: FastAPI) -> None:
    @app.exception_handler(PinciteError)
    async def known(_: Request, error: PinciteError) -> Response:
        return problem_for(error)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5]]
        remedy = "Send JSON with Content-Type: application/json, as /openapi.json describes."
        return _problem(422, ErrorInfo("invalid_request", "; ".join(faults)[:1000] + ".", remedy), {})

    @app.exception_handler(HTTPException)
    async def other(_: Request, error: HTTPException) -> Response:
        if isinstance(error.__cause__, PinciteError):  # FastAPI wraps whatever interrupts the reading of a body
            return problem_for(error.__cause__)
        code = HTTPStatus(error.status_code).name.lower()
        return _problem(error.status_code, ErrorInfo(code, f"{error.detail}."), dict(error.headers or {}))


def _problem(status: int, info: ErrorInfo, headers: dict[str, str]) -> Response:
    problem = Problem("about:blank", HTTPStatus(status).phrase, status, info.code, storable(info.message), info.remedy)
    return JsonReply(problem, status, headers, MEDIA_TYPE)
