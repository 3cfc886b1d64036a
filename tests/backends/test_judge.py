from math import isfinite

import numpy as np
import pytest

from pincite.backends.downloads import model_folder
from pincite.backends.reader.judge import distances
from pincite.backends.reader.loading import ReaderLoader
from pincite.model.settings import Settings
from tests.asking import CONTRACT, Desk
from tests.servers import scripted_server


@pytest.fixture(scope="module")
def model():
    (loader := ReaderLoader(Settings.load(reader="onnx"))).fetch()
    return loader()


@pytest.mark.model
@pytest.mark.parametrize(
    ("said", "same", "opposite", "other"),
    [
        (
            "The Tenant shall not sublet any part of the Premises.",
            "Subletting is forbidden.",
            "The tenant is free to let a room to others.",
            "Rent is paid by bank transfer.",
        ),
        ("运输费用由卖方承担。", "运费由卖方出。", "运费由买方出。", "质保期为两年。"),
    ],
)
def test_the_judge_tells_a_paraphrase_from_its_opposite_and_from_another_subject(model, said, same, opposite, other):
    agreeing, opposed, apart = model.judged([(said, claim) for claim in (same, opposite, other)])
    assert agreeing.agrees > 0 > opposed.agrees
    assert min(agreeing.bears, opposed.bears) > 0 > apart.bears


@pytest.mark.model
@pytest.mark.parametrize("words", ["", "[SEP] [CLS]", "𠮷\u200b😀 ünïcode", "words " * 2000])
def test_any_text_is_judged(model, words):
    assert all(map(isfinite, model.judged([(words, words)])[0]))


def test_near_distances_have_rows_of_their_own_and_far_ones_share():
    rows = distances(260)["distances"]
    assert rows[259 - 128 : 259 + 129].tolist() == list(range(128, 385))
    assert rows.min() >= 0 and rows.max() < 512 and np.all(np.diff(rows) >= 0) and len(set(rows)) < len(rows)


@pytest.mark.model
@pytest.mark.parametrize("names_a_folder", [False, True])
def test_without_the_judge_the_reader_still_answers_and_says_so(model, tmp_path, monkeypatch, names_a_folder):
    for name in ("PINCITE_READER_FOLDER", "PINCITE_JUDGE_FOLDER"):
        monkeypatch.delenv(name, raising=False)
    (models := tmp_path / "models").mkdir()
    for prepared in model_folder(Settings.load()).glob("reader*"):
        (models / prepared.name).symlink_to(prepared)
    with scripted_server() as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        desk = Desk(tmp_path, reader="onnx", model_dir=models, reader_folder=tmp_path if names_a_folder else None)
        answer = desk.ask("How long is the warranty?", CONTRACT)
    assert (answer.status, answer.value.text) == ("answered", "two years")
    assert [note.code for note in answer.notes] == ["no_judge"] and "PINCITE_JUDGE_FOLDER" in answer.notes[0].message
    assert ("could not be downloaded" in answer.notes[0].message) != names_a_folder
