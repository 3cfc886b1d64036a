"""`python -m pincite`."""

from pincite.cli.main import program

raise SystemExit(program())
