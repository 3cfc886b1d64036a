import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.service.samples import CONTRACT, PAYMENT

pytestmark = pytest.mark.compose
ROOT = Path(__file__).parents[2]


def services_of(*options):
    program = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    environment = os.environ | {"POSTGRES_PASSWORD": "p@ss/word"}
    command = [*program, *options, "config", "--format", "json"]
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=environment))["services"]


def test_the_file_is_valid_and_publishes_only_the_api_on_loopback():
    services = services_of("--profile", "gpu")
    assert services.keys() - services_of().keys() == {"gpu-worker", "vllm"}
    published = {name: port["host_ip"] for name, service in services.items() for port in service.get("ports", ())}
    assert published == {"api": "127.0.0.1"}
    tags = [service["image"] for service in services.values() if {"build", "image"} <= service.keys()]
    assert len(tags) == len(set(tags))
    for target in {service["build"]["target"] for service in services.values() if "build" in service}:
        assert f" AS {target}\n" in (ROOT / "Dockerfile").read_text()


@pytest.mark.services
def test_its_commands_make_a_working_service_as_plain_processes(celery, postgres):
    commands = {name: service["command"] for name, service in services_of().items()}
    celery.environment["PINCITE_DATABASE_URL"] = postgres.new_database()
    assert "pincite migrate" in celery.run("worker").stderr
    assert celery.run(*commands["migrate"]).returncode == 0
    key = celery.run("keys", "create", "--tenant", "acme").stdout.strip()
    on_loopback = {"0.0.0.0": "127.0.0.1", "8000": str(celery.port)}
    api, worker, ocr = (
        celery.launch(*(on_loopback.get(word, word) for word in commands[name])) for name in ("api", "worker", "ocr")
    )
    api.await_log("server_ready"), worker.await_log("worker_ready", count=3), ocr.await_log("worker_ready")
    client = celery.client(key)
    assert "45 days" in client.result(client.ask(PAYMENT, client.upload("a.txt", CONTRACT)["document_id"]))["answer"]
    assert [process.stop() for process in (api, worker, ocr)] == [0, 0, 0]
