import hashlib
import json
import threading
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import save_file

from pincite.backends import embedders
from pincite.backends.static_table import principal_axes
from pincite.model.errors import SetupError
from pincite.model.progress import ignore_progress
from pincite.model.settings import Settings
from tests.asking import CONTRACT, Desk
from tests.servers import scripted_server

ON_HUB = f"/{embedders.MODEL.repository}/resolve/{embedders.MODEL.revision}"
PIECES = ["▁pay", "ment", "▁Ship", "付款", "交货", "款", "▁", "Ж"]


@pytest.fixture
def model(tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    (folder / "tokenizer.json").write_text(json.dumps({"model": {"vocab": [[piece, -5.0] for piece in PIECES]}}))
    table = np.random.default_rng(1).normal(size=(len(PIECES), 16)).astype(np.float32)
    save_file({"embeddings.word_embeddings.weight": table}, folder / "model.safetensors")
    return folder


@pytest.fixture
def hub(model, monkeypatch):
    files = {file.name: file.read_bytes() for file in model.iterdir()}
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    monkeypatch.setattr(embedders, "MODEL", replace(embedders.MODEL, files=hashes))
    with scripted_server() as server:
        server.replies = {f"{ON_HUB}/{name}": [(200, data)] for name, data in files.items()}
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield server


def conforms(embedder):
    texts = ["payment", "payment", "交货", "123"]
    vectors = embedder.embed(texts, embedder.fit(texts))
    assert vectors.shape == (4, 128)
    assert np.allclose(np.linalg.norm(vectors, axis=1), [1, 1, 1, 0], atol=1e-3)
    assert vectors[0] @ vectors[1] > 0.99 > vectors[0] @ vectors[2]
    assert embedder.embed([], embedder.fit([])).shape == (0, 128)
    return embedder.knows("pay") and not embedder.knows("paymentment")


def test_the_model_is_downloaded_once_with_progress(tmp_path, hub):
    settings, progress = Settings(model_dir=tmp_path / "cache"), []
    assert not embedders.model_is_ready(settings)
    assert conforms(embedders.load_embedder(settings, progress.append).embedder)
    assert embedders.load_embedder(settings).embedder
    assert len(hub.requests) == 2
    assert {step.stage for step in progress} == {"download"}


@pytest.mark.parametrize(("reply", "cause"), [((200, "tampered"), "SHA-256"), ((404, ""), "404")])
def test_without_a_sound_model_keywords_answer_and_say_so(tmp_path, hub, reply, cause):
    hub.replies[f"{ON_HUB}/model.safetensors"] = [reply]
    desk = Desk(tmp_path, embedder="static", reader="none", model_dir=tmp_path / "cache")
    answer = desk.ask("How long is the warranty?", CONTRACT)
    assert "two years" in answer.answer
    assert [(note.code, cause in note.message) for note in answer.notes] == [("keywords_only", True)]


def test_a_named_folder_needs_no_download_and_a_wrong_one_is_an_error(tmp_path, model):
    assert conforms(embedders.load_embedder(Settings(model_dir=tmp_path, embedder_folder=model)).embedder)
    with pytest.raises(SetupError, match="does not hold a usable model"):
        embedders.load_embedder(Settings(model_dir=tmp_path, embedder_folder=tmp_path / "nothing"))


def test_the_axes_do_not_depend_on_the_solvers_signs():
    rows = np.random.default_rng(2).normal(size=(400, 130)).astype(np.float32)
    axes = principal_axes(rows)
    assert (axes[np.abs(axes).argmax(axis=0), np.arange(128)] > 0).all()


@pytest.mark.neural
def test_the_neural_embedder_conforms():
    assert conforms(embedders.load_embedder(Settings.load(embedder="neural")).embedder)


@pytest.mark.neural
def test_a_cross_encoder_raises_the_passage_that_answers(tmp_path):
    question = "How long are the gadgets good for?"
    desks = Desk(tmp_path), Desk(tmp_path, reranker="cross-encoder/ms-marco-MiniLM-L6-v2")
    plain, reranked = (
        [("warrants that" in p.text) for p in desk.ask(question, CONTRACT).passages].index(True) for desk in desks
    )
    assert reranked < plain


def test_an_upload_is_indexed_while_the_download_waits(tmp_path, hub):
    resumed, (reply,) = threading.Event(), hub.replies[f"{ON_HUB}/tokenizer.json"]
    hub.replies[f"{ON_HUB}/tokenizer.json"] = [lambda _: resumed.wait() and reply]
    desk = Desk(tmp_path, embedder="static", model_dir=tmp_path / "cache")
    ref = desk.add(CONTRACT)
    assert desk.questions.shards.index(ref, ignore_progress)
    resumed.set()
    assert desk.questions.shards.open([ref])[0].embedder


@pytest.mark.neural
def test_a_reranker_without_its_last_layer_is_refused(tmp_path):
    import transformers

    from pincite.backends.neural import CrossEncoder

    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    config = transformers.BertConfig(vocab_size=5, num_labels=1, **sizes)
    (tmp_path / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]")
    transformers.BertForSequenceClassification(config).save_pretrained(tmp_path)
    assert len(CrossEncoder(str(tmp_path), tmp_path).scores("a", ["b"])) == 1
    transformers.BertModel(config).save_pretrained(tmp_path)
    with pytest.raises(SetupError, match="no weights for classifier"):
        CrossEncoder(str(tmp_path), tmp_path).scores("a", ["b"])
