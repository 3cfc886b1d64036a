"""The links that an assistant gives with its quotes."""

import pytest

from pincite.mcp.replies import Replies
from tests.service.samples import WARRANTY
from tests.web import made
from tests.web.driving import assert_highlight_is_on_the_red_words

pytestmark = pytest.mark.browser


def test_a_link_to_a_span_lights_up_its_words(page, api):
    cited = api.result(api.ask(WARRANTY, api.add("a.pdf", made.pdf())))["citations"][0]
    page.goto(Replies("/").link(cited["document_id"], cited["start"], cited["end"], cited["parse_id"]))
    assert_highlight_is_on_the_red_words(page)
