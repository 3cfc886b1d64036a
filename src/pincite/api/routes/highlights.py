"""Cited documents as a PDF with highlight annotations."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from pincite.api.problems import documented
from pincite.api.service import TheCaller, TheService
from pincite.model.errors import InputError
from pincite.pipeline.operations.highlights import Citing, highlighted

router = APIRouter(prefix="/v1", tags=["jobs"], responses=documented(401, 404, 422, 429, 503))
_MAX_JOBS = 200


class PdfReply(Response):
    media_type = "application/pdf"


@router.get("/highlights.pdf", response_class=PdfReply)
async def get_highlights(
    service: TheService,
    caller: TheCaller,
    job_id: Annotated[list[str], Query(max_length=_MAX_JOBS, description="An ask, check or grid job. Repeatable.")],
    document_id: Annotated[str | None, Query(description="Default: every cited document, one after another.")] = None,
) -> Response:
    """The cited documents, with a highlight on each citation that carries its question and answer."""

    def result_of(each: str) -> Citing:
        job = service.job(caller, each)
        if not isinstance(job.result, Citing):
            message = f"The {job.type} job {job.id}, whose status is {job.status}, has no answers or findings."
            raise InputError("nothing_cited", message, "Name an ask, check or grid job that has succeeded.")
        return job.result

    def write() -> bytes:
        pdf, document_ids = highlighted(service.pipeline, caller.tenant, [*map(result_of, job_id)], document_id)
        service.note_reading(caller, "document.read_highlights", *document_ids, *job_id)
        return pdf

    headers = {"content-disposition": 'attachment; filename="highlights.pdf"'}
    return PdfReply(await service.slowly(write), headers=headers)
