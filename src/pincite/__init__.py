"""Answers about long contracts, tenders and filings, each proved by a character-exact highlight."""

import os

# Nothing leaves the machine unless a setting names the address. These libraries read their switch on import.
for _name in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):
    os.environ.setdefault(_name, "1")
os.environ.setdefault("PADDLE_PDX_DISABLE_MODEL_SOURCE_CHECK", "True")
