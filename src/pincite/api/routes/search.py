"""Searching what a tenant has stored."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from pincite.api import schemas
from pincite.api.problems import documented
from pincite.api.service import JsonReply, TheCaller, TheService
from pincite.model.collection import MOST_PASSAGES, SearchResult

router = APIRouter(prefix="/v1/search", tags=["search"], responses=documented(401, 404, 422, 429, 503))
INDEXED_IN_A_REQUEST = 20  # the workers see to the rest


@router.get("", response_model=SearchResult)
async def search(
    service: TheService,
    caller: TheCaller,
    q: Annotated[str, Query(description="Words or a question, which may describe the document.")],
    collection: schemas.InCollection = None,
    limit: Annotated[int, Query(description=f"Most passages, up to {MOST_PASSAGES}.")] = 10,
) -> Response:
    """The best passages of all the tenant's documents, or of one collection."""

    def find() -> Response:
        from pincite.pipeline.operations.search import search

        found = search(
            service.pipeline, caller.tenant, q, collection=collection, limit=limit, most_indexed=INDEXED_IN_A_REQUEST
        )
        service.note_reading(caller, "search", *dict.fromkeys(passage.document_id for passage in found.passages))
        return JsonReply(found)

    return await service.slowly(find)
