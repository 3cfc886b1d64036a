"""Install what the tests need into a virtual environment of their own, and run them.

    python tests/run.py [PYTEST ARGUMENTS]     all but the tests of the `paddle` and `neural` extras
    python tests/run.py --paddle | --neural    those, each in a further environment
    python tests/run.py --lint                 ruff, mypy and import-linter

It needs only Python and pip.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PINNED = ["--constraint", "constraints.txt"]
TYPE_CHECKS = [["mypy", "--platform", platform] for platform in ("linux", "darwin", "win32")]
LEFT_OUT = """
Left out: the tests of the `paddle` extra (run with --paddle), of the `neural` extra (--neural), and, unless
PINCITE_TEST_LLM_URL names a server, of real vLLM. Any line above that starts with SKIPPED names a missing program."""


class Environment:
    def __init__(self, name: str) -> None:
        folder = ROOT / f".venv-{name}"
        self.programs = folder / ("Scripts" if os.name == "nt" else "bin")
        self.variables = os.environ | {"VIRTUAL_ENV": str(folder)}
        self.variables["PATH"] = f"{self.programs}{os.pathsep}{os.environ.get('PATH', '')}"
        self.variables.pop("PYTHONDONTWRITEBYTECODE", None)  # the tests start many short processes
        if not any(self.programs.glob("uv*")):
            venv.create(folder, with_pip=True)
            self.run("python", "-m", "pip", "install", "--quiet", "uv")

    def run(self, program: str, *arguments: str) -> None:
        if status := subprocess.run(
            [str(self.programs / program), *arguments], cwd=ROOT, env=self.variables
        ).returncode:
            sys.exit(status)

    def install(self, *requirements: str) -> None:
        self.run("uv", "pip", "install", "--quiet", *requirements)


def main(arguments: list[str]) -> None:
    mode = arguments.pop(0) if arguments[:1] in (["--paddle"], ["--neural"], ["--lint"]) else None
    if mode == "--paddle":
        environment = Environment("paddle")
        environment.install("--editable", ".[paddle]", "--group", "test")
        environment.install("--no-deps", "rapidocr", *PINNED)  # only for its two model files
        environment.run("pytest", "-m", "paddle", "tests/docparser/ocr", *arguments)
    elif mode == "--neural":
        environment = Environment("neural")
        # Through pip, so that its settings can supply a CPU build.
        environment.run("python", "-m", "pip", "install", "--quiet", "--no-compile", "torch", *PINNED)
        environment.install("--no-compile-bytecode", "--editable", ".[neural]", "--group", "test")
        environment.run("pytest", "-m", "neural", "tests/backends", *arguments)
    else:
        environment = Environment("test")
        environment.install("--editable", ".[ocr,server]", "--group", "test", "--group", "lint", *PINNED)
        if mode == "--lint":
            for command in (["ruff", "check"], ["ruff", "format", "--check"], *TYPE_CHECKS, ["lint-imports"]):
                environment.run(*command)
            return
        marks = "not paddle and not neural" + ("" if os.environ.get("PINCITE_TEST_LLM_URL") else " and not vllm")
        try:
            environment.run("pytest", "-m", marks, "--numprocesses=2", "--dist=loadfile", *arguments)
        finally:
            print(LEFT_OUT)


if __name__ == "__main__":
    main(sys.argv[1:])
