"""The Model Context Protocol at /mcp. The SDK is loaded by the first request for it."""

from importlib import import_module

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool
from starlette.types import Receive, Scope, Send

router = APIRouter()


class _Endpoint:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await run_in_threadpool(import_module, "pincite.mcp.server")  # a second in which other requests go on
        from pincite.mcp.files import Folders
        from pincite.mcp.replies import Replies
        from pincite.mcp.server import answer_request
        from pincite.mcp.tools import Tools

        request = Request(scope)
        tools = Tools(request.app.state.service, request.state.caller, Replies(str(request.base_url)), Folders())
        await answer_request(tools, scope, receive, send)


# Starlette takes an ASGI app as an endpoint too, though its annotation does not say so.
router.add_route("/mcp", _Endpoint(), methods=["POST"], include_in_schema=False)  # type: ignore[arg-type]
