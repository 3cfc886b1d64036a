"""Totals for metrics. A process counts in memory and adds its share to the table now and then."""

import threading
from collections import defaultdict

from sqlalchemy import Connection, select

from pincite.store.database import Database, upsert
from pincite.store.tables import counters

BUCKETS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 300.0, 1800.0, float("inf"))


class Tally:
    def __init__(self, database: Database) -> None:
        self._database, self._lock = database, threading.Lock()
        self._pending: defaultdict[tuple[str, str], float] = defaultdict(float)

    def add(self, name: str, *labels: object, amount: float = 1) -> None:
        if amount:
            with self._lock:
                self._pending[name, " ".join(map(str, labels))] += amount

    def time(self, stage: str, seconds: float) -> None:
        self.add("stage_bucket", stage, next(bound for bound in BUCKETS if seconds <= bound))
        self.add("stage_sum", stage, amount=seconds)

    def flush(self) -> None:
        with self._lock:
            pending, self._pending = self._pending, defaultdict(float)
        if not pending:
            return
        try:
            with self._database.write() as connection:
                for (name, label), amount in sorted(pending.items()):  # one order of locks in every process
                    row = {"name": name, "label": label, "value": amount}
                    upsert(connection, counters, row, {"value": counters.c.value + amount})
        except Exception:
            for (name, label), amount in pending.items():
                self.add(name, label, amount=amount)
            raise


def totals(connection: Connection) -> defaultdict[str, dict[tuple[str, ...], float]]:
    found: defaultdict[str, dict[tuple[str, ...], float]] = defaultdict(dict)
    for row in connection.execute(select(counters)):
        found[row.name][tuple(row.label.split())] = row.value
    return found
