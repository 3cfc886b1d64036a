"""Where a citation stands: pages, pictures, boxes and shards."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from pincite.api import schemas
from pincite.api.problems import documented
from pincite.api.service import JsonReply, TheCaller, TheService
from pincite.model.document import Box
from pincite.model.shard import Shard
from pincite.store.rows import documents

router = APIRouter(
    prefix="/v1/documents/{document_id}", tags=["documents"], responses=documented(401, 404, 409, 422, 429, 501, 503)
)
_MAX_SPANS = 200


class PngReply(Response):
    media_type = "image/png"


@router.get("/pages", response_model=schemas.Pages)
async def list_pages(
    service: TheService, caller: TheCaller, document_id: str, parse_id: schemas.ParseId = None
) -> Response:
    """The pages that have pictures. For a Word file they are those of its PDF rendition; a text file has none."""
    pipeline = service.pipeline
    printed = await service.slowly(lambda: pipeline.printed(pipeline.ref(caller.tenant, document_id, parse_id)))
    return JsonReply(schemas.Pages(printed.pages))


@router.get("/pages/{page}.png", response_class=PngReply)
async def get_page_picture(
    service: TheService,
    caller: TheCaller,
    document_id: str,
    page: int,
    highlight: schemas.Highlight = None,
    parse_id: schemas.ParseId = None,
    dpi: Annotated[int, Query(ge=18, le=300)] = 144,
) -> Response:
    """A page as displayed, with a span marked. Pages count from 1."""

    def draw() -> bytes:
        printed = service.pipeline.printed(service.pipeline.ref(caller.tenant, document_id, parse_id))
        picture = printed.picture(page, schemas.span_of(highlight) if highlight else None, dpi)
        service.note_reading(caller, "document.read_page", document_id, str(page))
        return picture

    return PngReply(await service.slowly(draw))


@router.get("/boxes", response_model=schemas.Boxes)
async def get_boxes(
    service: TheService,
    caller: TheCaller,
    document_id: str,
    span: schemas.SpanText,
    parse_id: schemas.ParseId = None,
    also: Annotated[
        tuple[schemas.SpanText, ...], Query(max_length=_MAX_SPANS, description="A further span. Repeatable.")
    ] = (),
) -> Response:
    """One box for each printed line of a span, for Word files too."""

    def place() -> tuple[Box, ...]:
        printed = service.pipeline.printed(service.pipeline.ref(caller.tenant, document_id, parse_id))
        return tuple(box for each in (span, *also) for box in printed.boxes(schemas.span_of(each)))

    return JsonReply(schemas.Boxes(await service.slowly(place)))


@router.get("/shards", response_model=schemas.Shards)
def list_shards(service: TheService, caller: TheCaller, document_id: str, parse_id: schemas.ParseId = None) -> Response:
    """The shards in reading order, with the tier that each had when it was indexed."""
    ref = service.pipeline.ref(caller.tenant, document_id, parse_id)
    with service.database.read() as connection:
        shards = [schemas.ShardEntry(**row) for row in documents.shards_of(connection, ref)]
    if not shards:  # read by a command, which stores no list
        described = service.pipeline.questions.shards.describe(ref)
        shards = [schemas.ShardEntry(s.shard_id, s.tier, s.start, s.end, s.tokens) for s in described]
    return JsonReply(schemas.Shards(shards))


@router.get("/shards/{shard_id}", response_model=Shard)
async def get_shard(
    service: TheService, caller: TheCaller, document_id: str, shard_id: str, parse_id: schemas.ParseId = None
) -> Response:
    """A shard's tier, span, text and boxes."""

    def read() -> Shard:
        ref = service.pipeline.ref(caller.tenant, document_id, parse_id)
        shard = service.pipeline.questions.shards.shard(ref, shard_id)
        service.note_reading(caller, "document.read_shard", document_id, shard.shard_id)
        return shard

    return JsonReply(await service.slowly(read))
