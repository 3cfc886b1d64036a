"""The one place that turns a reading into a confidence and a status."""

from dataclasses import dataclass

from pincite.answer.readers.reading import BY_LANGUAGE_MODEL, Reading
from pincite.backends import fitted
from pincite.model.answer import Status

OUTCOMES = ("right", "wrong", "silent")  # `silent`: the documents do not answer
SURE_ENOUGH, LIKELY_SILENT = 0.55, 0.5  # a wrong answer costs more than none, so an even chance is not enough
LOOKED_UP = 0.95  # an address, or a value sought again, is wrong only where the parse is
UNDOUBTED, PART_OF_LIST = 0.85, 0.65  # for a language model; calibrated on none


@dataclass(frozen=True)
class Decision:
    status: Status
    confidence: float | None = None


def decide(reading: Reading) -> Decision:
    outcome = reading.trail.outcome
    if reading.function is None:
        return Decision("answered", LOOKED_UP) if outcome == "found" else Decision("not_found", LOOKED_UP)
    if reading.function == BY_LANGUAGE_MODEL:
        return _on_a_language_models_word(reading)
    right, _, silent = chances(reading)
    if outcome != "found":  # a blank, or a pointer to nothing
        return Decision("not_found", round(min(right + silent, LOOKED_UP), 3))
    if silent >= LIKELY_SILENT:
        return Decision("not_found")
    return Decision("answered" if right >= SURE_ENOUGH and not reading.elsewhere else "needs_review", round(right, 3))


def chances(reading: Reading) -> list[float]:
    """Of each outcome."""
    logits = [fitted.logit(f"{name}_{reading.function}", reading.signals) for name in OUTCOMES]
    return list(fitted.chances(logits).tolist())


def _on_a_language_models_word(reading: Reading) -> Decision:
    """Each doubt that code has raised halves the confidence."""
    right = (PART_OF_LIST if reading.list_is_whole is False else UNDOUBTED) / 2 ** reading.signals["doubts"]
    if reading.trail.outcome != "found":
        return Decision("not_found", round(right, 3))
    return Decision("answered" if right >= SURE_ENOUGH else "needs_review", round(right, 3))
