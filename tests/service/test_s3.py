from contextlib import closing

import pytest

from pincite.model.errors import UnavailableError
from pincite.model.settings import Settings
from pincite.store.files.opening import open_blobs
from tests.service import samples
from tests.service.peers import Peer
from tests.service.processes import SeaweedS3, eventually


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    server = SeaweedS3(tmp_path_factory.mktemp("s3"))
    yield server
    server.kill()


@pytest.fixture
def s3_url(s3, monkeypatch):
    for name, value in s3.environment.items():
        monkeypatch.setenv(name, value)
    return s3.url


@pytest.mark.parametrize("kind", ["folder", pytest.param("s3", marks=pytest.mark.s3)])
def test_every_blob_store_keeps_the_same_promises(kind, request, tmp_path):
    url = request.getfixturevalue("s3_url") if kind == "s3" else str(tmp_path / "shared")
    here, there = (open_blobs(Settings(home=tmp_path / name, blob_url=url)) for name in ("here", "there"))
    (tmp_path / "file").write_bytes(b"from a file")
    here.write("t/a/one", b"1")
    here.write_file("t/a/deep/two", tmp_path / "file")
    here.write("t/ab/other", b"3")
    assert there.exists("t/a/one") and not there.exists("t/a")
    assert there.local_path("t/a/deep/two").read_bytes() == b"from a file"
    here.delete_folder("t/a"), here.delete_folder("t/never"), there.drop_copies("t/a")
    assert not there.exists("t/a/one") and there.exists("t/ab/other")
    with pytest.raises(FileNotFoundError):
        there.local_path("t/a/deep/two")
    here.delete_folder("t")


@pytest.mark.s3
def test_wrong_credentials_are_an_outage_and_not_a_missing_file(s3_url, tmp_path, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    with pytest.raises(UnavailableError, match="AWS_"):
        open_blobs(Settings(home=tmp_path, blob_url=s3_url)).exists("t/a")


@pytest.mark.s3
@pytest.mark.services
def test_machines_that_share_no_disk_serve_one_document_and_all_forget_it(celery, s3, tmp_path):
    celery.environment |= s3.environment | {"PINCITE_BLOB_URL": s3.url}
    for queue in ("parse", "questions"):
        celery.launch("worker", "--queue", queue, home=tmp_path / queue)
    celery.serve()
    api = celery.client()
    document = api.add("supply.pdf", samples.pdf())
    assert "18 months" in api.result(api.ask(samples.WARRANTY, document))["answer"]
    assert api.get(f"/v1/documents/{document}/pages/1.png").content.startswith(b"\x89PNG")
    assert {key.rpartition(".")[2] for key in s3.keys()} == {"pdf", "parse", "shard"}  # noqa: SIM118
    api.delete(f"/v1/documents/{document}")
    assert s3.keys() == []
    eventually(lambda: not [path for path in tmp_path.glob("*/copies/**/*") if path.is_file()])


@pytest.mark.services
def test_a_refused_delete_is_an_error(tmp_path, monkeypatch):
    listing = b"<ListBucketResult><Contents><Key>t/a/one</Key><Size>1</Size></Contents></ListBucketResult>"
    denial = b"<Error><Key>t/a/one</Key><Code>AccessDenied</Code><Message>Object is locked</Message></Error>"

    def locked_bucket(call):
        if call.path.endswith("?delete"):  # S3 answers a bulk delete with 200, whatever became of each key
            return 200, {}, b"<DeleteResult>" + denial + b"</DeleteResult>"
        return (200, {}, listing) if "list-type" in call.path else (403, {}, denial)

    with closing(Peer(locked_bucket)) as peer:
        keys = {"ACCESS_KEY_ID": "a", "SECRET_ACCESS_KEY": "b", "DEFAULT_REGION": "us-east-1"}
        for name, value in (keys | {"ENDPOINT_URL": peer.url, "EC2_METADATA_DISABLED": "true"}).items():
            monkeypatch.setenv(f"AWS_{name}", value)
        with pytest.raises(UnavailableError, match="locked"):
            open_blobs(Settings(home=tmp_path, blob_url="s3://bucket")).delete_folder("t/a")


def test_an_open_file_that_cannot_be_replaced_may_only_be_written_with_its_own_content(tmp_path, monkeypatch):
    def as_on_windows(*_):
        raise PermissionError(13, "Access is denied")

    (blobs := open_blobs(Settings(home=tmp_path))).write("t/one", b"1")
    monkeypatch.setattr("pathlib.Path.replace", as_on_windows)
    blobs.write("t/one", b"1")
    with pytest.raises(UnavailableError, match="Access is denied"):
        blobs.write("t/one", b"2")
