import http.server
import json
import threading

import pytest

from pincite.model.settings import Settings


class PageModel(http.server.BaseHTTPRequestHandler):
    """Answers as vLLM does. Each reply is the model's output, a status to fail with, or None to hang."""

    def do_GET(self):
        self.answer(200, {"data": [{"id": "page-reader"}]})

    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        reply = self.server.replies.pop(0)
        if reply is None:
            self.server.released.wait()
        elif isinstance(reply, int):
            self.answer(reply, {"error": {"message": "no"}})
        else:
            self.answer(200, {"choices": [{"message": {"content": reply}, "finish_reason": "stop"}]})

    def answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), PageModel) as running:
        running.requests, running.replies, running.released = [], [], threading.Event()
        running.settings = Settings(ocr_url=f"http://127.0.0.1:{running.server_port}/v1", ocr_workers=1)
        threading.Thread(target=running.serve_forever, args=(0.02,), daemon=True).start()
        yield running
        running.released.set()
        running.shutdown()


@pytest.fixture(scope="session")
def paddle_models(tmp_path_factory):
    """PaddleOCR's own models need its hub, so it is given the same networks as rapidocr ships them."""
    import onnxruntime
    import yaml

    from pincite.docparser.ocr.lines.onnx_models import model_file

    folder = tmp_path_factory.mktemp("paddle")
    alphabet = onnxruntime.InferenceSession(model_file("rec")).get_modelmeta().custom_metadata_map["character"]
    decode = {"DecodeImage": {"channel_first": False, "img_mode": "BGR"}}
    normalise = {"NormalizeImage": {"mean": [0.5] * 3, "std": [0.5] * 3, "order": "hwc", "scale": "1./255."}}
    steps = {
        "det": ([decode, {"DetResizeForTest": {}}, normalise, {"ToCHWImage": None}], {"name": "DBPostProcess"}),
        "rec": (
            [decode, {"RecResizeImg": {"image_shape": [3, 48, 320]}}],
            {"name": "CTCLabelDecode", "character_dict": alphabet.split("\n")},
        ),
    }
    for task, (before, after) in steps.items():
        (folder / task).mkdir()
        (folder / task / "inference.onnx").symlink_to(model_file(task))
        description = {
            "Global": {"model_name": f"PP-OCRv6_small_{task}"},
            "PreProcess": {"transform_ops": before},
            "PostProcess": after,
        }
        (folder / task / "inference.yml").write_text(yaml.safe_dump(description), encoding="utf-8")
    return folder
