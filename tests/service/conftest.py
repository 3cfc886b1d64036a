from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest

from tests.service.cluster import Api, Cluster, running
from tests.service.peers import Peer
from tests.service.processes import Postgres
from tests.service.samples import Gate

QUICK = {"lease_seconds": 3, "retry_seconds": 0.05, "ocr_engine": "none"}


@pytest.fixture(scope="session")
def postgres() -> Iterator[Postgres]:
    with closing(Postgres()) as server:
        yield server


@pytest.fixture(scope="session")
def receiver() -> Iterator[Peer]:
    with closing(Peer()) as peer:
        yield peer


@pytest.fixture(scope="session", params=["embedded", pytest.param("celery", marks=pytest.mark.services)])
def service(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory, receiver: Peer
) -> Iterator[Cluster]:
    """One running service of each kind, which tests share by taking a tenant each."""
    database = request.getfixturevalue("postgres") if request.param == "celery" else None
    limits = {"max_upload_mb": 1, "max_open_jobs": 12, "lease_seconds": 20}
    webhooks = {"webhook_hosts": receiver.host, "webhook_secret": "a secret that is long enough"}
    for cluster in running(Cluster(tmp_path_factory.mktemp("service"), database, **QUICK | limits | webhooks)):
        yield cluster.start()


@pytest.fixture
def api(service: Cluster) -> Api:
    return service.tenant()


@pytest.fixture
def embedded(tmp_path: Path) -> Iterator[Cluster]:
    """Nothing is started yet."""
    yield from running(Cluster(tmp_path / "service", **QUICK))


@pytest.fixture
def celery(tmp_path: Path, postgres: Postgres) -> Iterator[Cluster]:
    """Only Postgres and Redis are started."""
    yield from running(Cluster(tmp_path / "service", postgres, **QUICK))


@pytest.fixture
def gate(tmp_path: Path) -> Iterator[Gate]:
    yield (made := Gate(tmp_path))
    made.open()
