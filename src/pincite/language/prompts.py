"""Keep users' text from being read as a prompt's own markers."""

import re

_CONTROL = re.compile(
    r"<(?=[|｜]|/?(?:s|think|tool_call|tool_response|start_of_turn|end_of_turn)>)|\[(?=S\d+\]|/?INST\])"
)


def defuse(text: str) -> str:
    """A server turns <|im_end|> in a document into the real control token. Only the prompt's copy is changed."""
    return _CONTROL.sub(lambda found: "‹" if found[0] == "<" else "⟦", text)
