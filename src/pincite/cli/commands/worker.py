"""Run Celery workers: one process for each queue, and all queues unless told which."""

import argparse

from pincite.model.settings import Settings
from pincite.store.rows.jobs import QUEUES


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--queue", action="append", choices=QUEUES, help="serve this queue; may be repeated")
    parser.add_argument("--supervised", action="store_true", help=argparse.SUPPRESS)


def run(arguments: argparse.Namespace) -> int:
    from pincite.pipeline.core import Pipeline
    from pincite.workers import logs, on_celery, supervisor, webhooks

    settings, queues = Settings.load(), list(dict.fromkeys(arguments.queue or QUEUES))
    logs.configure(settings.log_level)
    webhooks.check_settings(settings)
    if arguments.supervised:
        supervisor.end_with_supervisor()
    if len(queues) == 1:
        return on_celery.run_worker(settings, queues[0])
    # A wrong setting is told once, here, instead of by children that restart for ever.
    on_celery.celery_app(settings)
    Pipeline(settings).close()
    return supervisor.supervise(queues)
