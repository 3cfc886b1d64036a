"""The soak's kinds of job, each with a test of its result. Every tenant's contracts have a number of their own."""

import io
import json
from collections.abc import Callable
from dataclasses import dataclass
from zipfile import ZipFile

from pincite.workers.long_questions import MOST_IN_ONE_STEP
from tests.service.cluster import Api, Json, checked
from tests.service.samples import CONTRACT, PAYMENT, WARRANTY

_WHICH = "Which contracts must be paid within 60 days?"
_IN_THE_ROOM = MOST_IN_ONE_STEP + 1  # so that a question about them all becomes a batch


def contract(days: int, heading: str = "") -> str:
    return heading + CONTRACT.replace("45", str(days))


class Tenant:
    def __init__(self, api: Api, days: int) -> None:
        self.api, self.days = api, days
        self.base, self.other = api.add("base.txt", contract(days)), api.add("other.txt", contract(30))
        self.playbook = api.add("playbook.txt", "Invoices must be paid within 30 days.\n")
        # Copies share a parse, which keeps the start short.
        for job in [api.upload(f"copy{n}.txt", contract(days), collection="room") for n in range(_IN_THE_ROOM)]:
            api.result(job)

    def reparse(self, number: int) -> Json:
        upload = self.api.upload("again.txt", contract(30))
        while self.api.job(upload, 60)["status"] in ("queued", "running"):  # the queue may be minutes long
            pass
        return checked(self.api.post(f"/v1/documents/{upload['document_id']}/reparse"), 202)

    def archive(self, number: int) -> Json:
        with ZipFile(file := io.BytesIO(), "w") as archive:
            for name in "ab":
                archive.writestr(f"{name}.txt", contract(self.days, f"Order {number}{name}\n\n"))
        return self.api.upload(f"{number}.zip", file.getvalue())

    def for_the_room(self, question: str) -> Json:
        return checked(self.api.post("/v1/jobs", json={"type": "ask", "question": question, "collection": "room"}), 202)


@dataclass(frozen=True)
class Kind:
    share: int  # of 200 jobs
    submit: Callable[[Tenant, int], Json]
    is_right: Callable[[Tenant, Json], bool]
    jobs: int = 1  # that it stores, apart from the rows of a batch


def _says_days(tenant: Tenant, job: Json) -> bool:
    return f"{tenant.days} days" in job["result"]["answer"]


def _quotes_days(tenant: Tenant, job: Json) -> bool:
    return f"within {tenant.days} days" in json.dumps(job["result"])


def _ready(count: int) -> Callable[[Tenant, Json], bool]:
    return lambda _, job: [document["status"] for document in job["documents"]] == ["ready"] * count


def _matches(*expected: str) -> Callable[[Tenant, Json], bool]:
    return lambda _, job: sorted(match["match"] for match in job["result"]["matches"]) == sorted(expected)


def _rows(field: str, count: int) -> Callable[[Tenant, Json], bool]:
    def is_right(tenant: Tenant, job: Json) -> bool:
        return [row["status"] for row in job["result"][field]] == ["succeeded"] * count and _quotes_days(tenant, job)

    return is_right


KINDS = {
    "ask": Kind(84, lambda t, _: t.api.ask(PAYMENT, t.base), _says_days),
    "conversation": Kind(10, lambda t, n: t.api.ask(PAYMENT, t.base, conversation_id=f"talk{n // 400}"), _says_days),
    "collection": Kind(6, lambda t, _: t.for_the_room(PAYMENT), _says_days),
    "which": Kind(10, lambda t, _: t.api.ask(_WHICH, t.base, t.other), _matches("no", "yes")),
    "which, as a batch": Kind(1, lambda t, _: t.for_the_room(_WHICH), _matches(*["no"] * _IN_THE_ROOM)),
    "check": Kind(20, lambda t, _: t.api.submit("check", t.base), lambda _, job: job["result"]["findings"] == []),
    "brief": Kind(20, lambda t, _: t.api.submit("brief", t.base), _quotes_days),
    "compare": Kind(14, lambda t, _: t.api.submit("compare", t.other, base_id=t.base), _rows("comparisons", 1)),
    "grid": Kind(
        12, lambda t, _: t.api.submit("grid", t.base, t.other, questions=[PAYMENT, WARRANTY]), _rows("rows", 2)
    ),
    "review": Kind(
        14, lambda t, _: t.api.submit("review", t.base, t.other, requirement_ids=[t.playbook]), _rows("rows", 2)
    ),
    "upload": Kind(7, lambda t, n: t.api.upload(f"{n}.txt", contract(t.days, f"Order {n}\n\n")), _ready(1)),
    "archive": Kind(1, Tenant.archive, _ready(2), jobs=3),
    "reparse": Kind(1, Tenant.reparse, _ready(1), jobs=2),
}
