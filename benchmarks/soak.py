"""A bounded soak on loopback: jobs of every type, while workers and Redis are killed and event streams are dropped.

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
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import httpx
import psutil
from sqlalchemy import func, select

from benchmarks.soak_jobs import KINDS, Tenant
from pincite.store import tables
from tests.service.cluster import Api, Cluster, Json
from tests.service.processes import Postgres, eventually

TENANTS = 8
STEADY = ("questions", "batches")  # workers that are never killed, so that their memory can be watched
JOBS_A_FAULT, LEAST_FAULTS = 400, 8
DROPPED_STREAM_EVERY = 3
LAST_CHANCE_SECONDS = 240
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
        self.tenants: list[Tenant] = []
        kinds = [name for name, kind in KINDS.items() for _ in range(kind.share)]
        random.Random(0).shuffle(kinds)
        self.kinds = list(islice(cycle(kinds), total))
        self.seen: dict[str, tuple[Api, Json]] = {}
        self.counts: Counter[str] = Counter()
        self.memory: list[tuple[int, dict[str, float]]] = []
        self.most_open = 0
        self.begun: list[int] = []
        self.time_is_up = threading.Event()

    def run(self) -> None:
        self.cluster.serve()
        self.start("parse victim")
        self.tenants = [Tenant(client, 100 + number) for number, client in enumerate(self.clients)]
        self.stored_at_first = self.stored()
        with ThreadPoolExecutor(self.in_flight) as pool:
            pending = [pool.submit(self.one_job, number) for number in range(self.total)]
            # No worker answers yet, so that the first jobs pile up to the full number in flight.
            eventually(lambda: self.open_jobs() >= self.in_flight, 300)
            print(f"{self.in_flight} jobs are in flight", file=sys.stderr)
            for role in (*STEADY, "questions victim", "batches victim"):
                self.start(role)
            self.disturb(lambda: all(future.done() for future in pending))
            for future in pending:
                future.result()

    def start(self, role: str) -> None:
        self.workers[role] = self.cluster.launch("worker", "--queue", role.split()[0])

    def one_job(self, number: int) -> None:
        if self.time_is_up.is_set():
            return
        self.begun.append(number)
        tenant, kind = self.tenants[(number + number // 200) % TENANTS], KINDS[self.kinds[number]]
        api, job = tenant.api, kind.submit(tenant, number)
        if number % DROPPED_STREAM_EVERY:
            while (ended := api.job(job, 60))["status"] in ("queued", "running"):
                pass
        else:
            ended = self.follow_with_drops(api, job)
        self.seen[job["id"]] = api, ended
        self.counts[ended["status"]] += 1
        if len(self.seen) % 500 == 0:
            print(f"{len(self.seen)} of {self.total} jobs have ended", file=sys.stderr)
        if ended["status"] != "succeeded" or not kind.is_right(tenant, ended):
            self.counts["wrong"] += 1
            print(f"Wrong {self.kinds[number]}: {json.dumps(ended)[:2000]}", file=sys.stderr)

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
        planned = max(LEAST_FAULTS, self.total // JOBS_A_FAULT)
        kills = [partial(self.kill_victim, f"{queue} victim") for queue in ("questions", "batches", "parse")]
        faults = list(islice(cycle([*kills, self.kill_redis]), planned))
        (striker := threading.Thread()).start()
        step, chance = self.total / (len(faults) + 2), random.Random(0)
        while not finished():
            self.sample_memory()
            self.check_for_unplanned_exits()
            if faults and not striker.is_alive() and len(self.seen) >= step * (planned + 1 - len(faults)):
                (striker := threading.Thread(target=faults.pop(0))).start()
            time.sleep(chance.uniform(0.1, 0.2))
        striker.join()

    def check_for_unplanned_exits(self) -> None:
        for process in self.cluster.processes:
            if process.popen.poll() not in (None, -signal.SIGKILL):
                self.cluster.server.kill()
                sys.exit("A process ended by itself:\n" + "".join(process.lines[-20:]))

    def kill_victim(self, role: str) -> None:
        self.workers[role].kill()
        self.counts["workers_killed"] += 1
        self.start(role)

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

    def stored(self) -> int:
        with self.cluster.database.read() as connection:
            return connection.scalar(select(func.count()).where(tables.jobs.c.parent_id.is_(None)))

    def give_up(self) -> None:
        """Sends no more jobs, and gives those in flight a last chance."""
        self.time_is_up.set()
        time.sleep(LAST_CHANCE_SECONDS)
        with self.cluster.database.read() as connection:
            for row in connection.execute(select(tables.jobs).where(tables.jobs.c.finished_at.is_(None)).limit(5)):
                print("Still open:", row.id, row.type, row.status, row.queue, row.attempts, file=sys.stderr)
        self.cluster.server.kill()  # every client then fails

    def sample_memory(self) -> None:
        with suppress(psutil.NoSuchProcess):
            processes = {"api": self.cluster.server, **{role: self.workers[role] for role in STEADY}}
            sizes = {name: psutil.Process(each.pid).memory_info().rss / 2**20 for name, each in processes.items()}
            self.memory.append((len(self.seen), sizes))

    def report(self) -> Json:
        kinds = [self.kinds[number] for number in self.begun]
        ended = self.cluster.logged("step_ended", outcome="succeeded")
        finishes = Counter((entry["job_id"], entry["step"]) for entry in ended)
        with self.cluster.database.read() as connection:
            statuses = Counter(connection.scalars(select(tables.jobs.c.status)))
        changed = sum(api.job(job) != job for api, job in self.seen.values())
        rerun = {entry["job_id"] for entry in self.cluster.logged("step_started") if entry["attempt"] > 1}

        def megabytes(name: str, first: float, last: float) -> float:
            return round(median(sizes[name] for done, sizes in self.memory if first <= done / len(kinds) <= last), 1)

        memory = {name: [megabytes(name, 0.2, 0.4), megabytes(name, 0.8, 1)] for name in ("api", *STEADY)}
        return {
            "jobs": len(kinds),
            "kinds": Counter(kinds),
            "with_their_rows_and_the_set_up": statuses,
            "most_in_flight": self.most_open,
            "lost": len(kinds) - len(self.seen) + self.open_jobs(),
            "with_two_results": changed + sum(count > 1 for count in finishes.values()),
            "stored_twice": self.stored() - self.stored_at_first - sum(KINDS[kind].jobs for kind in kinds),
            "rerun_after_a_kill": len(rerun),
            "times_without_broker": len(self.cluster.logged("working_without_broker")),
            "wrong": 0,
            **self.counts,
            "memory_mb_early_and_late": memory,
            "memory_growth": round(max(late / early for early, late in memory.values()), 3),
        }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1000)
    parser.add_argument("--in-flight", type=int, default=512)
    parser.add_argument("--minutes", type=float, default=15, help="send no more jobs after this long")
    parser.add_argument("--models", action="store_true", help="with fingerprints and the reader, and so slower")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = stack.enter_context(closing(Postgres()))
        settings = {"lease_seconds": 10, "retry_seconds": 1, "requests_per_minute": 10**6}
        settings["embedder"] = "static" if arguments.models else "none"
        cluster = stack.enter_context(closing(Cluster(home, postgres, **settings)))
        soak = Soak(cluster, arguments.jobs, arguments.in_flight)
        deadline = threading.Timer(arguments.minutes * 60, soak.give_up)
        stack.callback(deadline.cancel)
        deadline.daemon = True
        deadline.start()
        soak.run()
        report = soak.report()
    print(json.dumps(report, indent=2))
    faults = report["lost"] + report["with_two_results"] + abs(report["stored_twice"]) + report["wrong"]
    return int(faults > 0 or report["jobs"] < arguments.jobs or report["memory_growth"] > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
