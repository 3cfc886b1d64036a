"""Probes and metrics. They need no key, and say nothing of any one tenant."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from pincite.api.schemas import Health
from pincite.api.service import JsonReply, TheService
from pincite.model.errors import PinciteError
from pincite.store.database import Database
from pincite.store.rows import counters, keys, leases
from pincite.store.rows.jobs import QUEUES

router = APIRouter(tags=["operations"])
_COUNTERS = {
    "steps": ("pincite_steps", "Attempts at a job's step, by how they ended.", ["step", "outcome"]),
    "pages": ("pincite_pages", "Pages of the documents that were read.", ["source"]),
    "tiers": ("pincite_tier_events", "Hits, misses and evictions of the shard tiers.", ["tier", "event"]),
    "tokens": ("pincite_llm_tokens", "Tokens spent on questions.", ["kind"]),
    "webhooks": ("pincite_webhooks", "Attempts to deliver a webhook.", ["outcome"]),
}


@router.get("/healthz", response_model=Health)
async def check_health() -> Response:
    """The process is alive."""
    return JsonReply(Health("ok", {}))


@router.get("/readyz", response_model=Health, responses={503: {"model": Health}})
def check_readiness(service: TheService) -> Response:
    """The server can accept jobs. It can without the broker, whose state is only reported."""

    def query() -> None:
        with service.database.read() as connection:
            keys.any_made(connection)

    checks = {"database": _works(query), "storage": _works(lambda: service.pipeline.blobs.exists("probe"))}
    if not service.settings.broker_url:
        checks["workers"] = service.workers.is_healthy()
    ready = all(checks.values()) and not service.closing.is_set()
    if service.settings.broker_url:
        checks["broker"] = service.workers.is_healthy()
    return JsonReply(Health("ok" if ready else "unavailable", checks), 200 if ready else 503)


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(service: TheService) -> Response:
    """Prometheus metrics of the whole service, workers included. Every server reports the same figures."""
    with suppress(PinciteError):
        service.housekeeping.store_counts()
    registry = CollectorRegistry()
    registry.register(_Totals(service.database))
    return Response(generate_latest(registry), media_type="text/plain; version=0.0.4; charset=utf-8")


class _Totals(Collector):
    def __init__(self, database: Database) -> None:
        with database.read() as connection:
            self._totals, self._depths = counters.totals(connection), leases.depths(connection)

    def collect(self) -> Iterator[Metric]:
        yield from self._queues()
        yield self._stage_times()
        for name, (metric, meaning, labels) in _COUNTERS.items():
            family = CounterMetricFamily(metric, meaning, labels=labels)
            for values, total in sorted(self._totals[name].items()):
                family.add_metric(values, total)
            yield family

    def _queues(self) -> Iterator[Metric]:
        waiting = GaugeMetricFamily("pincite_queue_depth", "Jobs that no worker holds.", labels=["queue"])
        running = GaugeMetricFamily("pincite_queue_running", "Jobs that a worker holds.", labels=["queue"])
        oldest = GaugeMetricFamily("pincite_queue_oldest_seconds", "Age of the oldest open job.", labels=["queue"])
        depths = {queue: figures for queue, *figures in self._depths}
        for queue in QUEUES:
            total, held, age = depths.get(queue, (0, 0, 0))
            waiting.add_metric([queue], total - held)
            running.add_metric([queue], held)
            oldest.add_metric([queue], age)
        yield from (waiting, running, oldest)

    def _stage_times(self) -> Metric:
        family = HistogramMetricFamily("pincite_stage_seconds", "Time spent in each stage.", labels=["stage"])
        for (stage,), seconds in sorted(self._totals["stage_sum"].items()):
            counts = accumulate(self._totals["stage_bucket"].get((stage, str(bound)), 0) for bound in counters.BUCKETS)
            family.add_metric([stage], list(zip(map(floatToGoString, counters.BUCKETS), counts, strict=True)), seconds)
        return family


def _works(call: Callable[[], object]) -> bool:
    try:
        call()
    except PinciteError:
        return False
    return True
