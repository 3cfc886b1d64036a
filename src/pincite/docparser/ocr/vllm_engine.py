"""A page-reading model behind vLLM's chat API, prompted as Unlimited-OCR is."""

import base64
import io
import time
from typing import Any

import httpx
from PIL import Image

from pincite.backends.http import http_client
from pincite.docparser.layout import PageLayout
from pincite.docparser.ocr.vllm_output import read_output
from pincite.model.document import Note, Page
from pincite.model.errors import InputError, SetupError, UnavailableError
from pincite.model.settings import Settings

_PROMPT = "<image>document parsing."
_LONGEST_SIDE = 2400
_RETRY_PAUSES = (0.5, 2.0)
_BUSY = (429, 500, 502, 503, 504)


class VllmEngine:
    def __init__(self, settings: Settings) -> None:
        self._url = (settings.ocr_url or "").rstrip("/")
        headers = {"Authorization": f"Bearer {settings.ocr_api_key}"} if settings.ocr_api_key else {}
        # The page's deadline is kept by the parent process.
        self._client = http_client(self._url, headers=headers, timeout=httpx.Timeout(None, connect=10))
        self._model = settings.ocr_model or self._request("models", None, "data", 0, "id")

    def read(self, picture: Image.Image) -> PageLayout:
        sent, encoded = picture.copy(), io.BytesIO()
        sent.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        sent.save(encoded, "JPEG", quality=92)
        image = {"url": "data:image/jpeg;base64," + base64.b64encode(encoded.getvalue()).decode()}
        content = [{"type": "text", "text": _PROMPT}, {"type": "image_url", "image_url": image}]
        body = {
            "model": self._model,
            "messages": [{"role": "user", "content": content}],
            "temperature": 0,
            "max_tokens": 8192,
            # The boxes are written between special tokens, and without the n-gram ban the model can loop.
            "skip_special_tokens": False,
            "vllm_xargs": {"ngram_size": 35, "window_size": 128},
        }
        choice = self._request("chat/completions", body, "choices", 0)
        layout = read_output(choice["message"]["content"] or "", Page(1, picture.width, picture.height, "ocr"))
        if choice.get("finish_reason") == "length":
            layout.warnings.append(Note("ocr_cut_short", "The OCR model stopped before the end of the page."))
        return layout

    def _request(self, route: str, body: dict[str, Any] | None, *path: str | int) -> Any:
        response = self._send(route, body)
        if response.status_code in (400, 413, 422):
            raise InputError("ocr_refused", f"The OCR server refused the page: {response.text[:200]}")
        remedy = "Check PINCITE_OCR_URL (it ends in /v1), PINCITE_OCR_MODEL and PINCITE_OCR_API_KEY."
        if not response.is_success:
            raise SetupError("bad_setting", f"The OCR server answered {response.status_code}.", remedy)
        try:
            reply = response.json()
            for step in path:
                reply = reply[step]
        except (ValueError, LookupError, TypeError) as error:
            raise SetupError("bad_setting", "The OCR server does not answer as vLLM does.", remedy) from error
        return reply

    def _send(self, route: str, body: dict[str, Any] | None) -> httpx.Response:
        for pause in (*_RETRY_PAUSES, 0):
            try:
                response = self._client.request("POST" if body else "GET", f"{self._url}/{route}", json=body)
            except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
                remedy = "Write it as http://host:8000/v1."
                raise SetupError("bad_setting", "PINCITE_OCR_URL is not a web address.", remedy) from error
            except httpx.TransportError as error:
                cause = str(error) or type(error).__name__
            else:
                if response.status_code not in _BUSY:
                    return response
                cause = f"status {response.status_code}"
            time.sleep(pause)
        remedy = "Start the server at PINCITE_OCR_URL and try again."
        raise UnavailableError("ocr_unavailable", f"The OCR server did not answer ({cause}).", remedy)
