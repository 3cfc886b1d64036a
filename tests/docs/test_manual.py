import ast
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs import settings_page

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
README = (ROOT / "README.md").read_text(encoding="utf-8")
# `serve` never ends, and has its own tests.
COMMANDS = [found for found in re.findall(r"\.venv/bin/pincite ([^\n#]+)", README) if not found.startswith("serve")]


def run(command, folder):
    (folder / "examples").symlink_to(ROOT / "examples")
    words = [sys.executable, "-m", "pincite", *shlex.split(command)]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, check=True).stdout


def test_the_readmes_first_command_prints_what_it_shows(tmp_path):
    shown = re.search(r"```text\n(.*?)\n…", README, re.DOTALL)[1]
    assert run(COMMANDS[0], tmp_path).startswith(shown)


@pytest.mark.parametrize("command", COMMANDS[1:])
def test_the_readmes_other_commands_run(command, tmp_path):
    assert run(command, tmp_path).strip() or len(list(tmp_path.glob("*.*"))) == 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_settings_page_is_current():
    assert settings_page.PAGE.read_text(encoding="utf-8") == settings_page.render()


def test_the_errors_page_lists_every_code():
    calls = (node for file in (ROOT / "src").rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes())))
    codes = {
        call.args[0].value
        for call in calls
        if isinstance(call, ast.Call) and "Error" in getattr(call.func, "id", "") and len(call.args) > 1
        if isinstance(call.args[0], ast.Constant)
    }
    assert codes - set(re.findall(r"`(\w+)`", (ROOT / "docs/errors.md").read_text(encoding="utf-8"))) == set()
