"""Serves the web page: static files that use the public API and nothing else."""

import hashlib
from pathlib import Path

from fastapi import APIRouter, Request, Response

from pincite.model.errors import NotFoundError

router = APIRouter(include_in_schema=False)

# Stated here because Windows takes media types from its registry, where .js is often text/plain.
_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FILES = {file.name: file for file in Path(__file__).with_name("static").iterdir() if file.suffix in _MEDIA_TYPES}
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "connect-src 'self'",
    "img-src 'self' blob:",  # pages are fetched with the key, which an <img> cannot send
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # with no policy allowed, no string can ever be parsed as markup
    "trusted-types 'none'",
)
_HEADERS = {
    "content-security-policy": "; ".join(_POLICY),
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


@router.get("/")
def page(request: Request) -> Response:
    return static_file(request, "index.html")


@router.get("/static/{name}")
def static_file(request: Request, name: str) -> Response:
    if name not in _FILES:
        raise NotFoundError("not_found", "The web page has no such file.")
    content = _FILES[name].read_bytes()
    headers = _HEADERS | {"etag": f'"{hashlib.sha256(content).hexdigest()[:24]}"'}
    if request.headers.get("if-none-match") == headers["etag"]:
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[_FILES[name].suffix])
