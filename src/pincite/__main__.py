"""`python -m pincite`."""

from pincite.cli.main import main

raise SystemExit(main())
