"""Tells a client that its job has ended. Signed as the Standard Webhooks specification says."""

import base64
import hmac
import time

import httpx

from pincite.backends.http import http_client
from pincite.model.errors import InputError, SetupError
from pincite.model.settings import Settings
from pincite.store.database import Database
from pincite.store.rows import deliveries
from pincite.store.rows.counters import Tally
from pincite.store.rows.deliveries import Delivery
from pincite.store.values import dump, moment
from pincite.workers.logs import log

MAX_ATTEMPTS = 8
_TIMEOUT_SECONDS = 10
_CLAIM_SECONDS = 60
_DEFAULT_PORTS = {"http": 80, "https": 443}


def signing_secret(settings: Settings, tenant: str) -> str:
    """Each tenant has its own, so that none can forge another's webhooks."""
    return "whsec_" + base64.b64encode(_signing_key(settings, tenant)).decode()


def check_address(settings: Settings, address: str) -> None:
    """Read by the parser that will send it, so that the host that is checked is the host that is called."""
    try:
        url = httpx.URL(address)
    except (httpx.InvalidURL, ValueError):
        url = httpx.URL()
    if url.scheme not in _DEFAULT_PORTS or not url.host or url.userinfo:
        raise InputError("bad_webhook", "webhook_url is not valid.", "Give an http or https address with no password.")
    host, port = f"[{url.host}]" if ":" in url.host else url.host, url.port or _DEFAULT_PORTS[url.scheme]
    names = {f"{host}:{port}", *([host] if port == _DEFAULT_PORTS[url.scheme] else [])}
    if not names & {allowed.lower() for allowed in settings.webhook_hosts}:
        remedy = "The operator can list it in PINCITE_WEBHOOK_HOSTS."
        raise InputError("webhook_not_allowed", f"Webhooks may not go to {host}:{port}.", remedy)


def check_settings(settings: Settings) -> None:
    if settings.webhook_hosts:
        _signing_key(settings, "")


class WebhookSender:
    def __init__(self, settings: Settings, database: Database, tally: Tally) -> None:
        self._settings, self._database, self._tally = settings, database, tally

    def send_due(self) -> None:
        while delivery := self._claim():
            outcome = self._send(delivery)
            again = outcome not in ("delivered", "not_allowed", "status_410") and delivery.attempt < MAX_ATTEMPTS
            retry_in = self._settings.retry_seconds * 4 ** (delivery.attempt - 1) if again else None
            with self._database.write() as connection:
                deliveries.settle(connection, delivery, retry_in)
            log("webhook", job_id=delivery.job_id, attempt=delivery.attempt, outcome=outcome, retry_in=retry_in)
            self._tally.add("webhooks", "retried" if again else "delivered" if outcome == "delivered" else "dropped")

    def _claim(self) -> Delivery | None:
        with self._database.read() as connection:
            if not deliveries.any_due(connection):
                return None
        with self._database.write() as connection:
            return deliveries.claim(connection, _CLAIM_SECONDS)

    def _send(self, delivery: Delivery) -> str:
        job = {"id": delivery.job_id, "type": delivery.type, "status": delivery.status}
        data = job | {"document_id": delivery.document_id}
        body = dump({"type": f"job.{delivery.status}", "timestamp": moment(delivery.finished_at), "data": data})
        message_id, timestamp = delivery.job_id.replace("job_", "msg_"), str(int(time.time()))
        key = _signing_key(self._settings, delivery.tenant)
        signature = hmac.digest(key, f"{message_id}.{timestamp}.{body}".encode(), "sha256")
        headers = {
            "content-type": "application/json",
            "webhook-id": message_id,
            "webhook-timestamp": timestamp,
            "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        }
        try:
            check_address(self._settings, delivery.url)  # the list may have changed since the job was accepted
            # The reply's body is never read, and a redirect is never followed.
            with (
                http_client(delivery.url, timeout=_TIMEOUT_SECONDS) as http,
                http.stream("POST", delivery.url, content=body, headers=headers) as reply,
            ):
                return "delivered" if reply.is_success else f"status_{reply.status_code}"
        except InputError:
            return "not_allowed"
        except httpx.HTTPError as error:
            return type(error).__name__


def _signing_key(settings: Settings, tenant: str) -> bytes:
    if len(settings.webhook_secret or "") < 24:
        remedy = "Set it to the output of `openssl rand -hex 32`, the same on every machine."
        raise SetupError("bad_setting", "Webhooks need a PINCITE_WEBHOOK_SECRET of at least 24 characters.", remedy)
    return hmac.digest(str(settings.webhook_secret).encode(), tenant.encode(), "sha256")
