import subprocess
from contextlib import closing

import pytest

from pincite.model.settings import Settings
from pincite.workers.on_celery import CeleryWaker
from tests.service.processes import Process, eventually, free_port, listens


@pytest.mark.services
def test_a_broker_must_have_a_trusted_certificate_for_its_own_name(tmp_path):
    certificate, key, port = tmp_path / "certificate.pem", tmp_path / "key.pem", free_port()
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=DNS:localhost"
    subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    options = {"port": 0, "tls-port": port, "tls-cert-file": certificate, "tls-key-file": key, "tls-auth-clients": "no"}
    words = [word for name, value in options.items() for word in (f"--{name}", str(value))]
    redis = Process(["redis-server", "--bind", "127.0.0.1", "--save", "", *words])

    def connects(host, query=""):
        with closing(CeleryWaker(Settings(broker_url=f"rediss://{host}:{port}/0{query}"))) as waker:
            return waker.is_healthy()

    try:
        eventually(lambda: listens(port))
        assert connects("localhost", f"?ssl_ca_certs={certificate}")
        assert not connects("localhost")
        assert not connects("127.0.0.1", f"?ssl_ca_certs={certificate}")
        assert connects("127.0.0.1", "?ssl_cert_reqs=none")
    finally:
        redis.kill()
