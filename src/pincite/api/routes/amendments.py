"""What amendments change."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from pincite.api.problems import documented
from pincite.api.service import JsonReply, TheCaller, TheService
from pincite.model.amendments import AmendingChanges

router = APIRouter(prefix="/v1", tags=["documents"], responses=documented(401, 404, 409, 422, 429, 503))
_MAX_DOCUMENTS = 50


@router.get("/amendments", response_model=AmendingChanges)
async def list_amending_changes(
    service: TheService,
    caller: TheCaller,
    document_id: Annotated[
        list[str], Query(max_length=_MAX_DOCUMENTS, description="A tender or contract, and its amendments. Repeatable.")
    ],
) -> Response:
    """Each change that one of the documents makes to another, with the words that it supersedes."""

    def find() -> Response:
        from pincite.pipeline.operations.amendments import amending_changes

        refs = [service.pipeline.ref(caller.tenant, each) for each in dict.fromkeys(document_id)]
        found = amending_changes(service.pipeline, refs)
        service.note_reading(caller, "document.read_amendments", *(ref.document_id for ref in refs))
        return JsonReply(found)

    return await service.slowly(find)
