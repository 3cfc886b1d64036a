"""The page's files, without a browser."""

import re
from importlib.resources import files

STATIC = files("pincite.api.web") / "static"


def test_the_page_needs_no_key_and_allows_no_other_host_or_inline_code(server, api):
    visitor = server.client()
    reply = visitor.get("/")
    policy = dict(rule.split(" ", 1) for rule in reply.headers["content-security-policy"].split("; "))
    assert (policy["default-src"], policy["script-src"], policy["require-trusted-types-for"]) == (
        "'none'",
        "'self'",
        "'script'",
    )
    assert set(" ".join(policy.values()).split()) == {"'none'", "'self'", "'script'", "blob:"}
    assert visitor.get("/", headers={"if-none-match": reply.headers["etag"]}).status_code == 304
    assert visitor.get("/static/main.js").headers["content-type"] == "text/javascript; charset=utf-8"
    assert visitor.get("/static/missing.js").status_code == 404


def test_every_phrase_exists_in_both_languages_with_the_same_blanks():
    entry = re.compile(r'^  (\w+): \[\s*"(.*?)",\s*"(.*?)",?\s*\]', re.MULTILINE)
    listed = "".join((STATIC / name).read_text("utf-8") for name in ("words.js", "work-words.js"))
    words = {key: pair for key, *pair in entry.findall(listed)}
    scripts = "".join(file.read_text("utf-8") for file in STATIC.iterdir() if file.name.endswith(".js"))
    used = set(re.findall(r'\b(?:say|badge)\("(\w+)"', scripts))
    assert len(used) > 80 and used <= words.keys()
    for english, chinese in words.values():
        assert chinese and set(re.findall(r"\{\w+\}", english)) == set(re.findall(r"\{\w+\}", chinese))
