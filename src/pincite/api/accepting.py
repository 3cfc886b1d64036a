"""What the routes that start a job share."""

import hashlib

import msgspec
from fastapi import Response

from pincite.api.service import JsonReply, Service
from pincite.store.rows.idempotency import Attempt
from pincite.store.rows.keys import Caller
from pincite.workers.intake import Receipt
from pincite.workers.logs import log


def attempt_of(key: str | None, *request: object) -> Attempt | None:
    return Attempt(key, hashlib.sha256(msgspec.json.encode(request)).hexdigest()) if key else None


def accepted(service: Service, caller: Caller, receipt: Receipt) -> Response:
    job = service.job(caller, receipt.job_id)
    headers = {"location": f"/v1/jobs/{job.id}", "retry-after": "1"}
    if receipt.replayed:
        headers["idempotent-replayed"] = "true"
    else:
        log("job_accepted", job_id=job.id, type=job.type, tenant=caller.tenant)
    return JsonReply(job, 202, headers)
