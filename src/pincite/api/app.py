"""Puts the HTTP API together."""

import pkgutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any

from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool

from pincite.api import problems, routes
from pincite.api.guard import Guard
from pincite.api.service import Service

_WEB_PAGE = "pincite.api.web"


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """FastAPI files every model under the route's own media type, but a problem has one of its own."""
        schema = super().openapi()
        for operation in (operation for path in schema["paths"].values() for operation in path.values()):
            for reply in operation["responses"].values():
                for content in list(reply.get("content", {}).values()):
                    if content.get("schema", {}).get("$ref", "").endswith("/Problem"):
                        reply["content"] = {problems.MEDIA_TYPE: content}
        return schema


def create_app(service: Service) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        service.start()
        try:
            yield
        finally:
            await run_in_threadpool(service.close)

    app = _App(
        title="pincite",
        summary=import_module("pincite").__doc__,
        version=version("pincite"),
        lifespan=lifespan,
        docs_url=None,  # both of FastAPI's viewers load their scripts from another host
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    problems.install(app)
    app.add_middleware(Guard, service=service)
    names = [module.name for module in pkgutil.iter_modules(routes.__path__, f"{routes.__name__}.")]
    for name in [*names, *([_WEB_PAGE] if find_spec(_WEB_PAGE) else [])]:
        if router := getattr(import_module(name), "router", None):
            app.include_router(router)
    return app
