"""Every accepted job ends, and ends once, whatever is killed."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.service.cluster import checked, refused
from tests.service.processes import eventually, freeze, is_gone, thaw
from tests.service.samples import CONTRACT, PAYMENT

services = pytest.mark.services


def finished_steps(cluster, job):
    eventually(lambda: cluster.logged("step_ended", job_id=job["id"], step="index", outcome="succeeded"))
    return sorted(entry["step"] for entry in cluster.logged("step_ended", job_id=job["id"], outcome="succeeded"))


def test_jobs_of_a_killed_embedded_server_finish_after_its_restart(embedded, gate):
    server, api = embedded.serve(), embedded.client()
    upload = api.upload("slow.txt", gate.hanging)
    question, parser = api.ask(PAYMENT, upload["document_id"]), gate.await_arrival()
    server.popen.kill()
    eventually(lambda: is_gone(parser))
    gate.open()
    embedded.serve()
    assert "45 days" in api.result(question)["answer"]


def test_a_clean_stop_ends_long_polls_and_hands_work_back_without_spending_an_attempt(embedded, gate):
    server, api = embedded.serve(lease_seconds=600), embedded.client()
    upload = api.upload("slow.txt", gate.hanging)
    gate.await_arrival()
    with api.stream("GET", f"/v1/jobs/{upload['id']}/events") as stream, ThreadPoolExecutor(1) as pool:
        rest = pool.submit(stream.read)
        assert server.stop() == 0
        assert b"done" not in rest.result().replace(b'"done"', b"")
    gate.open()
    restarted = embedded.serve()
    assert api.result(upload)["name"] == "slow.txt"
    assert restarted.await_log("step_started", step="parse")["attempt"] == 1


@services
def test_a_killed_parser_and_then_a_killed_worker_are_both_rerun(celery, gate):
    workers = celery.launch("worker", "--queue", "parse", "--queue", "questions")
    celery.serve()
    api = celery.client()
    upload = api.upload("slow.txt", gate.hanging)
    os.kill(gate.await_arrival(1), signal.SIGKILL)
    orphan = gate.await_arrival(2)
    os.kill(workers.await_log("worker_ready", queue="parse")["pid"], signal.SIGKILL)
    eventually(lambda: is_gone(orphan))
    gate.await_arrival(3)
    gate.open()
    assert "45 days" in api.result(api.ask(PAYMENT, upload["document_id"]))["answer"]
    assert finished_steps(celery, upload) == ["index", "parse"] and workers.logged("worker_restarted", queue="parse")

    children = psutil.Process(workers.pid).children()
    workers.popen.kill()
    eventually(lambda: all(is_gone(child.pid) for child in children))


@services
def test_jobs_survive_a_redis_that_restarts_empty_and_an_api_that_dies_before_publishing(celery):
    server, api = celery.serve(), celery.client()
    forgotten = api.upload("forgotten.txt", CONTRACT)
    eventually(lambda: celery.redis.waiting("parse"))
    celery.redis.kill()
    unpublished = api.upload("unpublished.txt", CONTRACT + "More.")
    assert checked(api.get("/readyz"), 200)["checks"]["broker"] is False
    server.kill()
    celery.redis.start()
    assert celery.redis.waiting("parse") == 0
    worker = celery.worker("parse")
    celery.serve()
    assert [api.result(job)["name"] for job in (forgotten, unpublished)] == ["forgotten.txt", "unpublished.txt"]

    celery.redis.kill()  # this time under a worker that is connected
    assert api.result(api.upload("later.txt", CONTRACT))["name"] == "later.txt"
    assert worker.logged("working_without_broker") and worker.stop() == 0


@services
def test_long_work_runs_once_but_a_frozen_worker_loses_it_and_cannot_write_late(celery, gate):
    first = celery.launch("worker", "--queue", "parse", lease_seconds=2)
    celery.serve()
    api = celery.client()
    upload = api.upload("slow.txt", gate.hanging)
    gate.await_arrival()
    celery.worker("parse")
    time.sleep(3)  # longer than the lease, which the heartbeat renews
    assert len(gate.arrivals()) == 1

    freeze(first)
    gate.await_arrival(2)
    gate.open()  # the frozen worker's parser finishes too, so its result is waiting when it wakes
    ended, events = api.job(upload, 60), list(api.events(upload))
    thaw(first)
    assert first.await_log("step_ended", job_id=upload["id"])["outcome"] == "abandoned"
    assert ended["status"] == "succeeded" and (api.job(upload), list(api.events(upload))) == (ended, events)
    assert finished_steps(celery, upload) == ["index", "parse"]


@services
def test_work_outlasts_a_restart_of_postgres(celery, postgres, gate):
    worker = celery.launch("worker", "--queue", "parse", lease_seconds=60)
    celery.serve()
    api = celery.client()
    upload = api.upload("slow.txt", gate.hanging)
    parser = gate.await_arrival()
    postgres.crash()
    try:
        gate.open()
        eventually(lambda: is_gone(parser))
        reply = api.get(f"/v1/jobs/{upload['id']}")
        assert refused(reply) == (503, "database_unavailable") and "127.0.0.1" not in reply.text
        assert (api.get("/healthz").status_code, api.get("/readyz").status_code) == (200, 503)
    finally:
        postgres.start()
    assert api.result(upload)["name"] == "slow.txt" and worker.popen.poll() is None
    assert finished_steps(celery, upload) == ["index", "parse"]


@services
def test_a_full_disk_refuses_uploads_and_loses_no_accepted_one(celery):
    """A limit on file size makes the kernel refuse writes, as a full disk does, without needing a mount."""

    def set_room(process, size):
        psutil.Process(process.pid).rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    celery.environment["PYTHONDONTWRITEBYTECODE"] = "1"
    worker = celery.launch("worker", "--queue", "parse", retry_seconds=1)
    server, api = celery.serve(), celery.client()
    worker.await_log("worker_ready")
    set_room(server, 1000), set_room(worker, 1000)
    assert refused(api.post("/v1/documents", files={"file": ("big.txt", CONTRACT * 100)})) == (507, "disk_full")
    accepted = api.upload("small.txt", CONTRACT)
    worker.await_log("step_failed", code="disk_full")
    set_room(worker, psutil.RLIM_INFINITY)
    assert api.result(accepted)["name"] == "small.txt"
    assert [document["name"] for document in api.get("/v1/documents").json()["documents"]] == ["small.txt"]
    assert not list(celery.home.rglob("*.partial")) and not list((celery.home / "uploads").iterdir())
