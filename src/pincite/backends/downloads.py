"""Fetch a model's file once, and only keep it if its hash is right."""

import hashlib
import os
from pathlib import Path

from pincite.model.errors import SetupError
from pincite.model.progress import OnProgress, Progress

_REMEDY = "Try again when online, or set PINCITE_EMBEDDER_FOLDER to a folder that holds the model."


def download(repository: str, name: str, sha256: str, target: Path, on_progress: OnProgress) -> None:
    import httpx

    if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
        raise SetupError("model_unavailable", f"{repository} is not on disk, and HF_HUB_OFFLINE is set.", _REMEDY)
    url = f"{os.environ.get('HF_ENDPOINT', 'https://huggingface.co').rstrip('/')}/{repository}/resolve/main/{name}"
    digest = hashlib.sha256()
    try:
        with (
            httpx.stream("GET", url, follow_redirects=True, timeout=httpx.Timeout(300, connect=5)) as reply,
            target.open("wb") as file,
        ):
            if reply.is_error:
                raise SetupError("model_unavailable", f"{url} answered {reply.status_code}.", _REMEDY)
            total = int(reply.headers.get("content-length", 0))
            for chunk in reply.iter_bytes(1 << 18):
                file.write(chunk)
                digest.update(chunk)
                on_progress(Progress("download", reply.num_bytes_downloaded, total))
    except httpx.HTTPError as error:
        raise SetupError("model_unavailable", f"{url} could not be downloaded ({error}).", _REMEDY) from error
    if digest.hexdigest() != sha256:
        target.unlink()
        raise SetupError("model_damaged", f"{url} does not have the expected SHA-256, and was not used.", _REMEDY)
