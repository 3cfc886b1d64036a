"""A bounded soak on loopback: many jobs in flight while workers and Redis are killed and event streams are dropped.

Run `python -m benchmarks.soak` in the checkout. It starts its own Postgres and Redis, and exits 1 if a job is lost,
has two results or a wrong one, or if memory grows.
"""

import argparse
import json
import random
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from statistics import median

import httpx
import psutil
from sqlalchemy import func, select

from pincite.store import tables
from tests.service.cluster import Api, Cluster, Json
from tests.service.processes import Postgres, eventually
from tests.service.samples import CONTRACT, PAYMENT

TENANTS = 4
UPLOAD_EVERY = 20
DROPPED_STREAM_EVERY = 3
MOST_GROWTH = 1.15


class Soak:
    def __init__(self, cluster: Cluster, total: int, in_flight: int) -> None:
        self.cluster, self.total, self.in_flight = cluster, total, in_flight
        self.keys = [cluster.tenant(f"tenant{number}").headers["authorization"] for number in range(TENANTS)]
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=2)
        address = f"http://127.0.0.1:{cluster.port}"
        self.clients = [
            Api(base_url=address, headers={"authorization": key}, timeout=120, limits=limits, trust_env=False)
            for key in self.keys
        ]
        self.workers = {}
        self.documents: list[str] = []
        self.seen: dict[str, tuple[Api, Json]] = {}
        self.counts: Counter[str] = Counter()
        self.memory: list[tuple[int, dict[str, float]]] = []
        self.most_open = 0

    def run(self) -> None:
        self.cluster.serve()
        self.start("parse"), self.start("steady")
        self.documents = [client.add("base.txt", contract(100 + n)) for n, client in enumerate(self.clients)]
        self.workers["steady"].kill()  # so that the first jobs pile up to the full number in flight
        with ThreadPoolExecutor(self.in_flight) as pool:
            pending = [pool.submit(self.one_job, number) for number in range(self.total)]
            eventually(lambda: self.open_jobs() >= self.in_flight, 300)
            print(f"{self.in_flight} jobs are in flight", file=sys.stderr)
            self.start("steady"), self.start("victim")
            self.disturb(lambda: all(future.done() for future in pending))
            for future in pending:
                future.result()

    def start(self, role: str) -> None:
        self.workers[role] = self.cluster.launch("worker", "--queue", "parse" if role == "parse" else "questions")

    def one_job(self, number: int) -> None:
        tenant = number % TENANTS
        api, is_upload = self.clients[tenant], number % UPLOAD_EVERY == 0 and number >= self.in_flight
        job = api.upload(f"{number}.txt", contract(number)) if is_upload else api.ask(PAYMENT, self.documents[tenant])
        if number % DROPPED_STREAM_EVERY:
            while (ended := api.job(job, 60))["status"] in ("queued", "running"):
                pass
        else:
            ended = self.follow_with_drops(api, job)
        self.seen[job["id"]] = api, ended
        self.counts[ended["status"]] += 1
        if len(self.seen) % 100 == 0:
            print(f"{len(self.seen)} of {self.total} jobs have ended", file=sys.stderr)
        if ended["status"] == "succeeded" and not is_upload and f"{100 + tenant} days" not in ended["result"]["answer"]:
            self.counts["wrong"] += 1

    def follow_with_drops(self, api: Api, job: Json) -> Json:
        """Hang up after every event, and resume."""
        last = 0
        while True:
            with closing(api.events(job, last)) as events:
                number, kind, data = next(events)
            self.counts["wrong"] += number != last + 1
            self.counts["streams_dropped"] += 1
            last = number
            if kind == "done":
                return data

    def disturb(self, finished) -> None:
        """Strike at even steps of progress, so that a fast machine gets as many faults as a slow one."""
        faults = [self.kill_victim, self.kill_redis, self.kill_victim, self.kill_parser] * 2
        (striker := threading.Thread()).start()
        step, chance = self.total / (len(faults) + 2), random.Random(0)
        while not finished():
            self.sample_memory()
            self.check_for_unplanned_exits()
            if faults and not striker.is_alive() and len(self.seen) >= step * (9 - len(faults)):
                (striker := threading.Thread(target=faults.pop(0))).start()
            time.sleep(chance.uniform(0.1, 0.2))
        striker.join()

    def check_for_unplanned_exits(self) -> None:
        for process in self.cluster.processes:
            if process.popen.poll() not in (None, -signal.SIGKILL):
                self.cluster.server.kill()
                sys.exit("A process ended by itself:\n" + "".join(process.lines[-20:]))

    def kill_victim(self, role: str = "victim") -> None:
        self.workers[role].kill()
        self.counts["workers_killed"] += 1
        self.start(role)

    def kill_parser(self) -> None:
        self.kill_victim("parse")

    def kill_redis(self) -> None:
        self.cluster.redis.kill()
        self.counts["redis_killed"] += 1
        time.sleep(0.5)
        self.cluster.redis.start()

    def open_jobs(self) -> int:
        with self.cluster.database.read() as connection:
            found = connection.scalar(select(func.count()).where(tables.jobs.c.finished_at.is_(None)))
        self.most_open = max(self.most_open, found)
        return found

    def sample_memory(self) -> None:
        with suppress(psutil.NoSuchProcess):
            processes = {"api": self.cluster.server, "worker": self.workers["steady"]}
            sizes = {name: psutil.Process(each.pid).memory_info().rss / 2**20 for name, each in processes.items()}
            self.memory.append((len(self.seen), sizes))

    def report(self) -> Json:
        finishes = Counter(
            entry["job_id"]
            for entry in self.cluster.logged("step_ended", outcome="succeeded")
            if entry["step"] in ("ask", "index")
        )
        changed = sum(api.job(job) != job for api, job in self.seen.values())
        rerun = {entry["job_id"] for entry in self.cluster.logged("step_started") if entry["attempt"] > 1}

        def megabytes(name: str, first: float, last: float) -> float:
            return round(median(sizes[name] for done, sizes in self.memory if first <= done / self.total <= last), 1)

        memory = {name: [megabytes(name, 0.2, 0.4), megabytes(name, 0.8, 1)] for name in ("api", "worker")}
        return {
            "jobs": self.total,
            "most_in_flight": self.most_open,
            "lost": self.total - len(self.seen) + self.open_jobs(),
            "with_two_results": changed + sum(count > 1 for count in finishes.values()),
            "rerun_after_a_kill": len(rerun),
            "times_without_broker": len(self.cluster.logged("working_without_broker")),
            "wrong": 0,
            **self.counts,
            "memory_mb_early_and_late": memory,
            "memory_growth": round(max(late / early for early, late in memory.values()), 3),
        }


def contract(days: int) -> str:
    return CONTRACT.replace("45", str(days))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1000)
    parser.add_argument("--in-flight", type=int, default=512)
    parser.add_argument("--minutes", type=float, default=15, help="give up after this long")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = stack.enter_context(closing(Postgres()))
        settings = {"lease_seconds": 10, "retry_seconds": 1, "embedder": "none", "requests_per_minute": 10**6}
        cluster = stack.enter_context(closing(Cluster(home, postgres, **settings)))
        soak = Soak(cluster, arguments.jobs, arguments.in_flight)
        deadline = threading.Timer(arguments.minutes * 60, lambda: cluster.server.kill())  # every client then fails
        stack.callback(deadline.cancel)
        deadline.start()
        soak.run()
        report = soak.report()
    print(json.dumps(report, indent=2))
    faults = report["lost"] + report["with_two_results"] + report["wrong"] + report["jobs"] - report["succeeded"]
    return int(faults > 0 or report["memory_growth"] > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
