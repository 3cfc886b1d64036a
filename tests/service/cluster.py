"""A whole service as plain processes, started with the commands that docker-compose.yml uses."""

import json
import os
import subprocess
import uuid
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import httpx

from pincite.model.settings import Settings
from pincite.store import schema
from pincite.store.database import Database
from pincite.store.rows import keys
from tests.service.processes import PINCITE, Postgres, Process, Redis, free_port

Json = dict[str, Any]
_FAULTS = Path(__file__).with_name("faults")


class Api(httpx.Client):
    tenant = "default"

    def upload(self, name: str, content: bytes | str, **fields: str) -> Json:
        return checked(self.post("/v1/documents", files={"file": (name, content)}, data=fields), 202)

    def add(self, name: str, content: bytes | str) -> str:
        return self.result(self.upload(name, content))["document_id"]

    def submit(self, job_type: str, *document_ids: str, **fields: object) -> Json:
        return checked(self.post("/v1/jobs", json={"type": job_type, "document_ids": document_ids, **fields}), 202)

    def ask(self, question: str, *document_ids: str, **fields: object) -> Json:
        return self.submit("ask", *document_ids, question=question, **fields)

    def job(self, job: Json, wait: float = 0) -> Json:
        return checked(self.get(f"/v1/jobs/{job['id']}", params={"wait": wait}), 200)

    def result(self, job: Json) -> Json:
        ended = self.job(job, 60)
        assert ended["status"] == "succeeded", ended
        return ended["result"]

    def events(self, job: Json, after: int = 0) -> Iterator[tuple[int, str, Json]]:
        with self.stream("GET", f"/v1/jobs/{job['id']}/events", headers={"Last-Event-ID": str(after)}) as reply:
            reply.raise_for_status()
            event, pending = {}, b""
            for chunk in reply.iter_bytes():
                *lines, pending = (pending + chunk).split(b"\n")
                for line in lines:
                    name, _, value = line.decode().partition(": ")
                    event[name] = value
                    if name == "data":
                        yield int(event["id"]), event["event"], json.loads(value)


def checked(reply: httpx.Response, status: int) -> Json:
    assert reply.status_code == status, reply.text
    return reply.json()


def refused(reply: httpx.Response) -> tuple[int, str]:
    assert reply.headers["content-type"] == "application/problem+json", reply.text
    assert reply.json()["status"] == reply.status_code
    return reply.status_code, reply.json()["code"]


class Cluster:
    """Embedded on SQLite, or with Postgres on Celery and a Redis of its own. Keyword arguments are settings."""

    def __init__(self, home: Path, postgres: Postgres | None = None, **settings: object) -> None:
        self.home, self.port, self.postgres = home, free_port(), postgres
        self.redis = Redis() if postgres else None
        self.database_url = postgres.new_database() if postgres else None
        addresses = {"database_url": self.database_url, "broker_url": self.redis.url} if postgres else {}
        self.environment = os.environ | _variables(home=home, **addresses, **settings)
        # Hundreds of processes start, and without cached bytecode each would compile the package anew.
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        self.processes: list[Process] = []
        self._clients: list[Api] = []
        self.database = Database(Settings(home=home, database_url=self.database_url))
        if postgres:
            schema.migrate(self.database)

    def run(self, *arguments: str, **settings: object) -> subprocess.CompletedProcess[str]:
        environment = self.environment | _variables(**settings)
        return subprocess.run([*PINCITE, *arguments], env=environment, capture_output=True, text=True, timeout=120)

    def launch(self, *arguments: str, **settings: object) -> Process:
        self.processes.append(Process([*PINCITE, *arguments], self.environment | _variables(**settings)))
        return self.processes[-1]

    def serve(self, **settings: object) -> Process:
        self.server = self.launch("serve", "--port", str(self.port), **settings)
        self.server.await_log("server_ready")
        return self.server

    def worker(self, queue: str, **settings: object) -> Process:
        worker = self.launch("worker", "--queue", queue, **settings)
        worker.await_log("worker_ready")
        return worker

    def start(self) -> "Cluster":
        """The server, and workers for all queues if it needs them."""
        if self.postgres:
            self.workers = self.launch("worker")
        self.serve()
        if self.postgres:
            self.workers.await_log("worker_ready", count=4)
        return self

    def client(self, key: str | None = None) -> Api:
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._clients.append(
            Api(base_url=f"http://127.0.0.1:{self.port}", headers=headers, timeout=90, trust_env=False)
        )
        return self._clients[-1]

    def tenant(self, name: str | None = None) -> Api:
        name = name or f"t{uuid.uuid4().hex[:10]}"
        with self.database.write() as connection:
            _, key = keys.create(connection, name)
        client = self.client(key)
        client.tenant = name
        return client

    def logged(self, event: str, **facts: object) -> list[Json]:
        return [entry for process in self.processes for entry in process.logged(event, **facts)]

    def close(self) -> None:
        for client in self._clients:
            client.close()
        for process in self.processes:
            process.kill()
        if self.redis:
            self.redis.kill()
        self.database.close()


def running(cluster: Cluster) -> Iterator[Cluster]:
    """The body of a fixture. pytest shows the printed logs when a test has failed."""
    cluster.environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(_FAULTS), os.environ.get("PYTHONPATH")]))
    with closing(cluster):
        yield cluster
        print(*(line for process in cluster.processes for line in process.lines[-60:]), sep="")


def _variables(**settings: object) -> dict[str, str]:
    return {f"PINCITE_{name.upper()}": str(value) for name, value in settings.items()}
