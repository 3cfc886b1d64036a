"""Named sets of a tenant's documents."""

from dataclasses import dataclass

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict, Field

from pincite.api import schemas
from pincite.api.problems import documented
from pincite.api.service import JsonReply, TheCaller, TheService
from pincite.model.collection import Collection
from pincite.pipeline.operations import collections

router = APIRouter(prefix="/v1/collections", tags=["collections"], responses=documented(401, 404, 422, 429, 503))


class CollectionBody(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    document_ids: list[str] = Field([], max_length=schemas.MAX_DOCUMENTS, description="May still be being read.")


@dataclass(frozen=True, slots=True)
class Collections:
    collections: list[Collection]


@router.get("", response_model=Collections)
def list_collections(service: TheService, caller: TheCaller) -> Response:
    """By name. `GET /v1/documents?collection=NAME` lists the documents of one."""
    return JsonReply(Collections(collections.list_collections(service.database, caller.tenant)))


@router.post("", response_model=Collection)
def add_to_collection(service: TheService, caller: TheCaller, body: CollectionBody) -> Response:
    """Put stored documents in a collection, which is made if it is new."""
    with service.database.write(caller.tenant) as connection:
        return JsonReply(collections.collect(connection, caller, body.name, body.document_ids))


@router.patch("/{collection}", response_model=Collection, responses=documented(409))
def rename_collection(service: TheService, caller: TheCaller, collection: str, body: schemas.NameBody) -> Response:
    """Give a collection another name."""
    return JsonReply(collections.rename_collection(service.database, caller, collection, body.name))


@router.delete("/{collection}", status_code=204)
def delete_collection(service: TheService, caller: TheCaller, collection: str) -> Response:
    """Remove the collection. Its documents stay stored."""
    collections.delete_collection(service.database, caller, collection)
    return Response(status_code=204)


@router.delete("/{collection}/documents/{document_id}", status_code=204)
def remove_from_collection(service: TheService, caller: TheCaller, collection: str, document_id: str) -> Response:
    """Take a document out of the collection. It stays stored."""
    collections.remove_from_collection(service.database, caller, collection, [document_id])
    return Response(status_code=204)
