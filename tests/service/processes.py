"""Real servers for tests and benchmarks. Each listens on loopback, and only what was started here is ever signalled."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

T = TypeVar("T")
PINCITE = [sys.executable, "-m", "pincite"]


def eventually(condition: Callable[[], T], seconds: float = 60) -> T:
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s: {condition}"
        time.sleep(0.03)
    return value


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def is_gone(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Process:
    """A command whose output is collected."""

    def __init__(self, command: list[str], environment: Mapping[str, str] | None = None) -> None:
        pipe = subprocess.PIPE
        self.popen = subprocess.Popen(command, env=environment, stdout=pipe, stderr=subprocess.STDOUT, text=True)
        self.pid = self.popen.pid
        self.lines: list[str] = []
        threading.Thread(target=self._collect, daemon=True).start()

    def logged(self, event: str, **facts: object) -> list[dict[str, Any]]:
        entries = (json.loads(line) for line in list(self.lines) if line.startswith("{") and f'"{event}"' in line)
        return [entry for entry in entries if entry.items() >= {"event": event, **facts}.items()]

    def await_log(self, event: str, count: int = 1, **facts: object) -> dict[str, Any]:
        eventually(lambda: len(self.logged(event, **facts)) >= count or self.popen.poll() is not None)
        assert len(self.logged(event, **facts)) >= count, "".join(self.lines)
        return self.logged(event, **facts)[-1]

    def stop(self) -> int:
        self.popen.terminate()
        return self.popen.wait(40)

    def kill(self) -> None:
        """As a power cut would: the process and all that it started."""
        if self.popen.poll() is None:
            children = psutil.Process(self.pid).children(recursive=True)
            self.popen.kill()
            for child in children:
                with suppress(psutil.NoSuchProcess):
                    child.kill()
        self.popen.wait()

    def _collect(self) -> None:
        with self.popen.stdout as output:
            for line in output:
                self.lines.append(line)


class Postgres:
    def __init__(self, kept: Path | None = None) -> None:
        """Its data is deleted at the end, unless it is in the folder `kept`."""
        found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [Path(shutil.which("initdb"))]
        self._programs, self.port = found[-1].parent, free_port()
        self._kept, self._folder = kept, kept or Path(tempfile.mkdtemp(prefix="pincite-postgres-"))
        self._folder.mkdir(parents=True, exist_ok=True)
        self._user = "postgres" if os.geteuid() == 0 else None  # Postgres refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        if not (self._folder / "data").exists():
            self._run("initdb", "--no-sync", "--auth=trust", "--username=pincite", "--encoding=UTF8", "--locale=C")
        self.start()

    def start(self) -> None:
        options = f"-h 127.0.0.1 -p {self.port} -k '' -c fsync=off -c max_connections=200"
        self._run("pg_ctl", "start", "--wait", "--log", str(self._folder / "log"), "--options", options)

    def crash(self) -> None:
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def new_database(self, name: str | None = None) -> str:
        """One of that name that was kept stays as it is."""
        import psycopg

        name = name or f"test_{uuid.uuid4().hex}"
        with psycopg.connect(f"postgresql://pincite@127.0.0.1:{self.port}/postgres", autocommit=True) as connection:
            if not connection.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name]).fetchone():
                connection.execute(f"CREATE DATABASE {name}")
        return f"postgresql+psycopg://pincite@127.0.0.1:{self.port}/{name}"

    def close(self) -> None:
        if self._kept:
            self._run("pg_ctl", "stop", "--wait", "--mode=fast")
            return
        with suppress(subprocess.CalledProcessError):
            self.crash()
        shutil.rmtree(self._folder)

    def _run(self, program: str, *arguments: str) -> None:
        command = [self._programs / program, "-D", self._folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, capture_output=True)


class Redis:
    """Keeps nothing on disk, so it always restarts empty."""

    def __init__(self) -> None:
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self) -> None:
        self._process = Process(["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""])
        eventually(lambda: listens(self.port))

    def kill(self) -> None:
        self._process.kill()

    def waiting(self, queue: str) -> int:
        import redis

        with redis.Redis.from_url(self.url) as client:
            return client.llen(f"pincite.{queue}")


class SeaweedS3:
    def __init__(self, folder: Path) -> None:
        import s3fs

        port = free_port()
        credentials = {"accessKey": "test-access", "secretKey": "test-secret"}
        identity = {"name": "test", "credentials": [credentials], "actions": ["Admin", "Read", "Write", "List"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        options = {"dir": folder, "ip": "127.0.0.1", "ip.bind": "127.0.0.1", "s3.ip.bind": "127.0.0.1"}
        options |= {"s3.config": folder / "s3.json", "s3.port": port, "s3.port.grpc": free_port(), "s3.port.iceberg": 0}
        options |= {"master.telemetry": "false", "master.volumeSizeLimitMB": 16, "master.peers": "none"}
        for part in ("master", "volume", "filer"):
            options |= {f"{part}.port": free_port(), f"{part}.port.grpc": free_port()}
        self._process = Process(["weed", "server", "-s3", *(f"-{name}={value}" for name, value in options.items())])
        self.url, endpoint = "s3://contracts/pincite", f"http://127.0.0.1:{port}"
        self.environment = {
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_ACCESS_KEY_ID": credentials["accessKey"],
            "AWS_SECRET_ACCESS_KEY": credentials["secretKey"],
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        try:
            eventually(lambda: listens(port))
            keys = {"key": credentials["accessKey"], "secret": credentials["secretKey"]}
            region = {"region_name": "us-east-1"}
            self._s3 = s3fs.S3FileSystem(endpoint_url=endpoint, client_kwargs=region, use_listings_cache=False, **keys)
            self._s3.call_s3("create_bucket", Bucket="contracts")
        except BaseException:
            self.kill()
            raise

    def keys(self) -> list[str]:
        return self._s3.find("contracts")

    def kill(self) -> None:
        self._process.kill()


def freeze(process: Process) -> None:
    process.popen.send_signal(signal.SIGSTOP)


def thaw(process: Process) -> None:
    process.popen.send_signal(signal.SIGCONT)
