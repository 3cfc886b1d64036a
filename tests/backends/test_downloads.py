import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from pincite.backends.downloads import HubModel, prepared
from pincite.model.errors import SetupError
from pincite.model.progress import ignore_progress
from pincite.model.settings import Settings

DATA = bytes(range(256)) * 40
MODEL = HubModel("maker/model", "c" * 40, {"onnx/model.bin": hashlib.sha256(DATA).hexdigest()}, "embedder_folder")


@pytest.fixture
def hub(monkeypatch):
    """Each word of `plan` spoils one reply: `cut` and `stall` stop after 4,000 bytes, and `whole` ignores a range."""
    hub, over = SimpleNamespace(plan=[], starts=[]), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            fault = hub.plan.pop(0) if hub.plan else None
            hub.starts.append(start := int(self.headers.get("range", "bytes=0-")[6:-1]))
            start = 0 if fault == "whole" else start
            found = self.path == f"/maker/model/resolve/{MODEL.revision}/onnx/model.bin"
            self.send_response(404 if not found else 416 if start >= len(DATA) else 206 if start else 200)
            self.send_header("content-length", str(len(DATA[start:])))
            self.end_headers()
            self.wfile.write(DATA[start : 4000 if fault in ("cut", "stall") else None])
            if fault == "stall":
                over.wait()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{http.server_port}")
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield hub
        over.set()
        http.shutdown()


def prepare(folder, on_progress=ignore_progress, **settings):
    def make(source, target):
        shutil.copy(source / "onnx/model.bin", target / "made")

    prepared(folder / "ready", MODEL, None, make, Settings(**settings), on_progress)
    return (folder / "ready/made").read_bytes()


@pytest.mark.parametrize(
    ("plan", "settings", "cause"),
    [
        (["cut"], {}, "could not be downloaded"),
        (["cut", "whole"], {}, "could not be downloaded"),
        (["stall"], {"download_stall_timeout": 0.1}, "nothing of onnx/model.bin arrived"),
    ],
)
def test_the_next_try_continues_a_broken_download(tmp_path, hub, plan, settings, cause):
    hub.plan += plan
    with pytest.raises(SetupError, match=f"{cause}.*PINCITE_EMBEDDER_FOLDER"):
        prepare(tmp_path, **settings)
    assert prepare(tmp_path) == prepare(tmp_path) == DATA
    assert hub.starts == [0, 4000]
    assert {path.name for path in tmp_path.iterdir()} - {"ready.lock"} == {"ready"}


def test_a_download_has_a_deadline(tmp_path, hub):
    hub.plan.append("stall")
    with pytest.raises(SetupError, match="PINCITE_DOWNLOAD_TIMEOUT"):
        prepare(tmp_path, download_timeout=0.1)


def test_a_silent_download_can_be_cancelled(tmp_path, hub):
    hub.plan.append("stall")
    reports = []

    def cancel(progress):
        reports.append(progress.done)
        if reports.count(4000) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        prepare(tmp_path, cancel)
    assert prepare(tmp_path) == DATA


def test_wrong_bytes_of_the_full_length_are_fetched_again(tmp_path, hub):
    (left := tmp_path / "ready.download/onnx").mkdir(parents=True)
    (left / "model.bin").write_bytes(DATA[::-1])
    assert prepare(tmp_path) == DATA
