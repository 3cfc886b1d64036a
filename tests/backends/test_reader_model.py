import numpy as np
import pytest

from pincite.backends.fitted import WEIGHTS
from pincite.backends.reader.loading import ReaderLoader
from pincite.model.errors import SetupError
from pincite.model.settings import Settings
from tests.asking import CONTRACT, Desk
from tests.servers import scripted_server

QUESTION = "When must the Supplier remove trash?"
PASSAGES = [
    ("cleaning", "The Supplier shall remove trash every Friday."),
    ("fees", "The Customer shall pay each invoice within thirty days."),
    ("保密", "双方应对本合同的内容保密。"),
]


def loaded(engine):
    (loader := ReaderLoader(Settings.load(reader=engine))).fetch()
    return loader()


@pytest.fixture(scope="module")
def model():
    return loaded("onnx")


def test_the_shipped_weights_stay_small():
    assert sum(file.stat().st_size for file in WEIGHTS.iterdir()) <= 15_000_000


@pytest.mark.model
def test_a_passages_score_does_not_depend_on_the_others(model):
    together = model.read(QUESTION, PASSAGES)
    assert together[0].relevance > 0 > max(together[1].relevance, together[2].relevance)
    assert model.read(QUESTION, PASSAGES[:1])[0].relevance == together[0].relevance


@pytest.mark.model
def test_only_what_is_kept_is_read_to_the_end(model):
    assert list(model.read(QUESTION, PASSAGES, lambda stage, running, logits: running[1:])) == [2]


@pytest.mark.model
@pytest.mark.parametrize("body", ["", "</s> <s> <pad>", "𠮷\u200b😀 ünïcode", "words " * 2000])
def test_any_text_is_read_with_offsets_inside_it(model, body):
    read = model.read("?" * 500, [("heading " * 200, body)])[0]
    assert np.isfinite(read.relevance) and len(read.offsets) == len(read.starts)
    assert all(0 <= start <= end <= len(body) for start, end in read.offsets)


def test_without_the_model_ask_still_works_and_says_so(tmp_path, monkeypatch):
    monkeypatch.delenv("PINCITE_READER_FOLDER", raising=False)
    with scripted_server() as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        answer = Desk(tmp_path, reader="onnx", model_dir=tmp_path / "models").ask("How long is the warranty?", CONTRACT)
    assert (answer.value.text, [note.code for note in answer.notes]) == ("two years", ["no_reader"])


def test_a_named_folder_without_the_model_is_an_error(tmp_path):
    desk = Desk(tmp_path, reader="onnx", model_dir=tmp_path / "models", reader_folder=tmp_path)
    with pytest.raises(SetupError, match="does not hold the reader's model"):
        desk.ask("How long is the warranty?", CONTRACT)


@pytest.mark.neural
def test_torch_runs_the_same_reader(model):
    ours, theirs = model.read(QUESTION, PASSAGES), loaded("torch").read(QUESTION, PASSAGES)
    assert [read.relevance for read in theirs.values()] == pytest.approx([r.relevance for r in ours.values()], abs=0.6)
