"""Reports of jobs, and the checklists and playbooks that grids and reviews start from."""

from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from pincite.api.problems import documented
from pincite.api.service import JsonReply, TheCaller, TheService
from pincite.api.uploads import receiving
from pincite.compare.checklists import read_checklist, shipped_checklist, shipped_names
from pincite.model.answer import Answer
from pincite.model.brief import Brief
from pincite.model.comparison import Comparison, Grid
from pincite.model.errors import InputError
from pincite.model.job import Job
from pincite.model.review import Review
from pincite.pipeline.playbooks import shipped_playbook
from pincite.reports import MEDIA_TYPES, POLICY

router = APIRouter(prefix="/v1", responses=documented(401, 404, 422, 429, 503))
_FILE_FIELD = {"type": "object", "required": ["file"], "properties": {"file": {"type": "string", "format": "binary"}}}


@dataclass(frozen=True, slots=True)
class Checklist:
    name: str
    questions: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Checklists:
    checklists: list[Checklist]


@router.get(
    "/jobs/{job_id}/report.{suffix}",
    tags=["jobs"],
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}},
)
async def get_report(
    service: TheService, caller: TheCaller, job_id: str, suffix: Literal["xlsx", "docx", "html", "ics"]
) -> Response:
    """A result as a file, a batch with the rows finished so far. A grid has no `docx`, and only a brief has `ics`."""

    def write() -> tuple[bytes, str]:
        from pincite.pipeline.operations.report import report

        job = service.job(caller, job_id)
        if not isinstance(job.result, Answer | Brief | Comparison | Grid | Review):
            raise InputError(
                "no_report", f"A job of type {job.type} has no report.", "Name a brief, compare, grid or review job."
            )
        content = report(service.pipeline, caller.tenant, job.result, f"report.{suffix}")
        service.note_reading(caller, "job.read_report", job.id)
        return content, _attachment(job, suffix)

    content, disposition = await service.slowly(write)
    headers = {"content-disposition": disposition, "content-security-policy": POLICY}
    return Response(content, media_type=MEDIA_TYPES[suffix], headers=headers)


@router.get("/playbooks/{name}", tags=["checklists"], response_class=PlainTextResponse)
def get_playbook(caller: TheCaller, name: str) -> Response:
    """`playbook-en` or `playbook-zh`. Upload it as a document, and pass its id to a review job."""
    return PlainTextResponse(shipped_playbook(name).read_text(encoding="utf-8"))


@router.get("/checklists", tags=["checklists"], response_model=Checklists)
def list_checklists(caller: TheCaller) -> Response:
    """The checklists that come with pincite."""
    return JsonReply(Checklists([Checklist(name, shipped_checklist(name)) for name in shipped_names()]))


@router.get("/checklists/{name}", tags=["checklists"], response_model=Checklist)
def get_checklist(caller: TheCaller, name: str) -> Response:
    """One of them. Pass its `questions` to a grid job."""
    return JsonReply(Checklist(name, shipped_checklist(name)))


@router.post(
    "/checklists",
    tags=["checklists"],
    response_model=Checklist,
    responses=documented(413),
    openapi_extra={"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FILE_FIELD}}}},
)
async def read_checklist_file(service: TheService, caller: TheCaller, request: Request) -> Response:
    """The questions in a text, CSV, XLSX or DOCX file. Nothing is stored."""
    async with receiving(request, service.settings) as upload:
        if len(upload.paths) > 1:
            raise InputError("invalid_request", "A checklist is one file.", "Send them one at a time.")
        questions = await service.slowly(lambda: read_checklist(upload.paths[0], service.settings, upload.name))
    return JsonReply(Checklist(upload.name, questions))


def _attachment(job: Job, suffix: str) -> str:
    named = f"; filename*=UTF-8''{quote(job.name, safe='')}.{suffix}" if job.name else ""
    return f'attachment; filename="{job.type}-{job.id}.{suffix}"{named}'
