"""Collections and names, through the library and the command line."""

import json
from pathlib import Path

import pytest

from pincite import Library, PinciteError


def code_of(call, *arguments, **options):
    with pytest.raises(PinciteError) as caught:
        call(*arguments, **options)
    return caught.value.code


@pytest.fixture
def room(tmp_path):
    (folder := tmp_path / "room").mkdir()
    (folder / "a.txt").write_text("The rent is USD 900 a month.")
    (folder / "b.txt").write_text("The deposit is USD 4,800.")
    return folder


def test_a_collection_is_filled_renamed_thinned_and_deleted_and_its_documents_stay(room):
    with Library() as library:
        first, second = library.add_all(room, collection="资料 室").documents
        assert library.add_all([room, first], collection="资料 室").documents == (first, second)
        library.add_all(second, collection="other")
        assert [(c.name, c.document_count) for c in library.collections()] == [("other", 1), ("资料 室", 2)]
        assert code_of(library.rename_collection, "资料 室", "other") == "collection_exists"
        assert library.rename_collection("资料 室", "room").document_count == 2
        assert code_of(library.documents, "资料 室") == "collection_not_found"
        library.remove_from_collection("room", room / "a.txt")
        assert library.documents("room") == [second]
        library.delete_collection("room")
        assert len(library.documents()) == 2
        library.delete(second)
        assert [(c.name, c.document_count) for c in library.collections()] == [("other", 0)]
        for name in ("", " a", "a ", "a/b", "..", "a\nb", "a" * 101, "\udcff"):
            assert code_of(library.add_all, first, collection=name) == "bad_name"
        with Library(tenant="neighbour") as neighbour:
            assert neighbour.collections() == []
            assert code_of(neighbour.add_all, first, collection="mine") == "document_not_found"
            assert code_of(neighbour.rename, first, "mine") == "document_not_found"


def test_yes_or_no_is_put_to_each_of_many_documents_unless_one_is_described(room):
    for at in range(11):
        (room / f"lease{at}.txt").write_text(f"Flat {at} is let. The tenant may keep pets.")
    (room / "Zebulon Mills.txt").write_text("Zebulon Mills lets a shop. The tenant may keep pets.")
    with Library() as library:
        library.add_all(room, collection="room")
        assert len(library.ask("Can the tenant keep pets?", collection="room").matches) == 14
        one = library.ask("can the tenant of zebulon mills keep pets", collection="room")
        assert not one.matches and one.passages[0].document == "Zebulon Mills.txt"


def test_the_commands_add_past_a_bad_file_and_rename(command, room):
    Path(room, "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    status, out, err = command("add", str(room), "--collection", "room", "--json")
    assert (status, [each["name"] for each in json.loads(out)["documents"]]) == (1, ["a.txt", "b.txt"])
    assert "broken.pdf was left out" in err and "Added 2 documents to room" in err
    assert command("rename", str(room / "a.txt"), "Lease")[0] == command("collections", "rename", "room", "r")[0] == 0
    assert command("collections", "remove", "r", str(room / "b.txt"))[0] == 0
    assert command("collections")[1].split() == ["1", "document", "r"]
    assert command("documents", "--collection", "r")[1].split()[-1] == "Lease"
    assert command("collections", "delete", "r", "--tenant", "neighbour")[0] == 1
    assert command("collections", "delete", "r")[0] == 0
    assert json.loads(command("collections", "--json")[1]) == {"collections": []}
