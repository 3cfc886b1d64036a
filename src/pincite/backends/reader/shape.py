"""What training and serving must agree on."""

from typing import get_args

from pincite.model.constraints import Form, Operation

BASE = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
REVISION = "1427fd652930e4ba29e8149678df786c240d8825"
BASE_FILES = {
    "tokenizer.json": "62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626",
    "model.safetensors": "5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4",
}
WIDTH, HEADS = 384, 12
# The layers run in stages. After each, a head scores the passage, and only the best go on.
STAGES = (range(4), range(4, 8), range(8, 12))
QUESTION_STAGES = 2  # a question alone needs no more
FORMS: tuple[Form, ...] = get_args(Form)
OPERATIONS: tuple[Operation, ...] = get_args(Operation)
START, PAD, SEPARATOR = 0, 1, 2
MOST_QUESTION_TOKENS, MOST_SETTING_TOKENS, MOST_BODY_TOKENS = 64, 56, 208
MOST_LEARNED_TERMS, TERM_SHARPNESS, TERM_SCALE = 64, 7.0, 0.2


def joined(question: list[int], setting: list[int], body: list[int]) -> list[int]:
    """The model's input. The body's tokens are the last but one."""
    first = [START, *question[:MOST_QUESTION_TOKENS], SEPARATOR, SEPARATOR]
    return [*first, *setting[-MOST_SETTING_TOKENS:], SEPARATOR, *body[:MOST_BODY_TOKENS], SEPARATOR]
