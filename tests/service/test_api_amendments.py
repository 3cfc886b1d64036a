import pytest

from tests.amended import CONTRACT, TENDER, amendment, notice
from tests.service.cluster import checked, refused

# The route reads no job, so one kind of service is enough.
pytestmark = pytest.mark.parametrize("service", ["embedded"], indirect=True)


def changes_of(api, *document_ids):
    return checked(api.get("/v1/amendments", params={"document_id": document_ids}), 200)


def marked(citation):
    text, start = citation["cited_text"], citation["start"]
    return [text[first - start : last - start] for first, last in citation["value_spans"]]


def test_each_change_comes_with_all_the_words_that_it_supersedes(service, api):
    first = notice("一、质保期由24个月延长至36个月。\n\n二、删除第3.2条。\n\n三、将“现场踏勘自理”修改为“统一踏勘”。")
    second = notice("质保期由36个月延长至48个月。", "2026年3月9日")
    ids = [api.add(f"{at}.md", text) for at, text in enumerate((second, TENDER, first))]
    longer, deleted, unplaced, again = changes_of(api, *ids)["changes"]
    assert [(own["section_path"][-1], marked(own), own["superseded"]) for own in longer["earlier"]] == [
        ("2.2", ["24个月"], True),
        ("3.1", ["24个月"], True),
    ]
    assert (deleted["kind"], deleted["earlier"][0]["cited_text"]) == ("delete", "3.2 运输费用由采购人承担。")
    assert unplaced["earlier"] == [] and "现场踏勘" in unplaced["words"]["cited_text"]
    assert [own["words"]["superseded"] for own in (longer, deleted, unplaced, again)] == [True, False, False, False]
    assert refused(service.tenant().get("/v1/amendments", params={"document_id": ids})) == (404, "document_not_found")


def test_added_words_supersede_nothing_and_unrelated_documents_are_named(api):
    added = amendment("A new Section 4.3 is added as follows: The Customer may terminate on a change of control.")
    ids = [api.add(f"{at}.md", text) for at, text in enumerate((CONTRACT, added, TENDER))]
    found = changes_of(api, *ids)
    [change] = found["changes"]
    assert change["kind"] == "insert" and not any(own["superseded"] for own in change["earlier"])
    assert found["unrelated_ids"] == ids[2:]
