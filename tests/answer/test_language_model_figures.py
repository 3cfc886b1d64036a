"""Values and calculations from accounts, whose units stand in captions and whose losses stand in brackets."""

import pytest

from tests.asking import Desk, document, table
from tests.scripted_model import CHAT, prompt_of, replying, step, words
from tests.servers import recorded, scripted_server

STATEMENT = [
    "# Statement of Income",
    "(Dollars in millions, except per share amounts)",
    "Years ended December 31",
    table(
        "Item|2031|2030",
        "Net sales|$ 8,420|$ 7,910",
        "Cost of sales|5,010|4,800",
        "Other|45|(45)",
        "Net income (loss)|$ (412)|$ 1,130",
        "Tax rate|21%|(3.5)%",
        "Earnings (loss) per share:||",
        "Basic|$ (1.37)|$ 3.77",
    ),
]
FILING = document(
    *STATEMENT,
    "# Cash Flows",
    table("(Thousands)|2031|2030", "From operations|$ 1,204,000|$ 1,532,000", "Equipment bought|(577,000)|(473,000)"),
    "The fee is ten dollars ($10), and the reserve fell to $(7) million.",
    "# 利润表",
    "单位：人民币万元",
    table("项目|本期|上期", "营业收入|12,345.60|10,288.00", "净利润|-210.50|830.00"),
)
SALES, SALES_BEFORE = words("$8,420 million", "Net sales"), words("$7,910 million", "Net sales")
COST, OPERATIONS = words("$5,010 million", "Cost of"), words("$1,204,000 thousand", "From operations")


def given(name):
    return {"id": name, "words": ""} if name.startswith("R") else {"id": "", "words": name}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with scripted_server() as server:
        server.replies["/v1/models"] = [recorded("models")]
        desk = Desk(tmp_path_factory.mktemp("filing"), llm_url=server.url, reader="none")

        def ask(reply, question="What was it?", text=FILING):
            server.replies[CHAT] = [reply]
            return desk.ask(question, text)

        ask.server = server
        yield ask


@pytest.mark.parametrize(
    ("row", "said", "text", "normal"),
    [
        ("Cost of", "$5,010 million", "$5,010 million", 5_010_000_000),
        ("Net income", "$412 million", "−$412 million", -412_000_000),
        ("Other", "$(45) million", "−$45 million", -45_000_000),
        ("Other", "$45 million", "$45 million", 45_000_000),
        ("Basic", "$(1.37)", "−$1.37", -1.37),
        ("Basic", "$3.77", "$ 3.77", 3.77),
        ("Tax rate", "(3.5)%", "−3.5%", -3.5),
        ("Equipment", "$577,000 thousand", "−$577,000 thousand", -577_000_000),
        ("The fee", "($10)", "ten dollars ($10)", 10),
        ("The fee", "$(7) million", "−$7 million", -7_000_000),
        ("净利润", "210.50万元", "−210.50万元", -2_105_000),
    ],
)
def test_a_value_gets_its_captions_scale_and_its_printed_sign(ask, row, said, text, normal):
    answer = ask(replying("value", row, words=said), "What was it?" if row.isascii() else "是多少？")
    assert (answer.status, answer.value.text, answer.value.normal) == ("answered", text, normal)


@pytest.mark.parametrize(
    ("steps", "shown", "text", "normal"),
    [
        ([step("difference", SALES, COST)], "", "$3,410 million", 3_410_000_000),
        ([step("difference", SALES, SALES_BEFORE), step("quotient", given("R1"), SALES_BEFORE)], "%", "6.45%", 6.45),
        ([step("quotient", SALES, SALES_BEFORE), step("difference", given("R1"), given("1"))], "%", "6.45%", 6.45),
        ([step("quotient", COST, SALES)], "", "0.595", 0.595),
        ([step("quotient", words("$(412) million", "Net income"), SALES)], "%", "−4.89%", -4.89),
        ([step("quotient", OPERATIONS, SALES)], "", "0.143", 0.143),
        ([step("sum", OPERATIONS, words("$(577,000) thousand", "Equipment"))], "", "$627,000 thousand", 627e6),
        ([step("difference", OPERATIONS, words("$577,000 thousand", "Equipment"))], "", "$627,000 thousand", 627e6),
        ([step("sum", SALES, SALES_BEFORE), step("quotient", given("R1"), given("2"))], "", "$8,165 million", 8165e6),
        ([step("quotient", SALES, COST), step("product", given("R1"), given("365"))], "", "613.43", 613.43),
        ([step("difference", given("1"), words("21%")), step("product", given("R1"), COST)],
         "", "$3,957.9 million", 3957.9e6),
        ([step("quotient", words("5,010"), words("$ 8,420"))], "%", "59.5%", 59.5),
    ],
)  # fmt: skip
def test_steps_keep_signs_scales_and_every_digit(ask, steps, shown, text, normal):
    answer = ask(replying("calculation", steps=steps, words=shown))
    assert (answer.status, answer.value.text, answer.value.normal) == ("answered", text, normal)


def test_every_steps_figures_are_shown_and_marked(ask):
    steps = [step("difference", SALES, COST), step("quotient", given("R1"), SALES)]
    answer = ask(replying("calculation", steps=steps, words="%"))
    assert answer.calculation.expression == "($8,420 million − $5,010 million = $3,410 million) ÷ $8,420 million"
    marked = [own.cited_text[a - own.start : b - own.start] for own in answer.citations for a, b in own.value_spans]
    assert marked == ["8,420", "5,010"]


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (replying("value", "Cost of", words="$5,010 billion"), "unsupported_number"),
        (replying("value", "Cost of", words="€5,010 million"), "unsupported_number"),
        (replying("value", "From operations", words="$1,204,000 million"), "unsupported_number"),
        (replying("value", "Cost of", words="5,010"), "scale_not_applied"),
        (replying("value", "Net sales", words="$8,420"), "scale_not_applied"),
        (replying("value", "营业收入", words="12,345.60元"), "scale_not_applied"),
        (replying("calculation", steps=[step("quotient", words("5,010"), SALES)]), "scale_not_applied"),
        (replying("calculation", steps=[step("sum", SALES, words("12,345.60万元", "营业收入"))]), "not_computed"),
        (replying("calculation", steps=[step("difference", COST, COST), step("quotient", COST, given("R1"))]),
         "not_computed"),
    ],
)  # fmt: skip
def test_a_unit_that_the_document_does_not_give_or_that_was_left_off_needs_review(ask, reply, code):
    answer = ask(reply)
    assert (answer.status, [note.code for note in answer.notes]) == ("needs_review", [code])


def test_a_sentence_of_its_own_may_give_a_figure_its_scale(ask):
    assert ask(replying("text", "Net sales", says="Sales rose to $8,420 million.")).status == "answered"
    assert ask(replying("text", "Net sales", says="Sales rose to $8,420 billion.")).status == "needs_review"


def test_a_statement_opens_by_a_title_that_is_no_heading(ask):
    text = document(*["Other words follow. " * 40] * 20, "Balance Sheet", *STATEMENT[1:])
    ask(replying("open", words="balance sheet"), "Which other words follow?", text)
    assert ["Basic |" in prompt_of(own) for own in ask.server.sent(CHAT)[-4:-2]] == [False, True]


def test_a_row_comes_with_its_scale_its_years_and_its_group(ask):
    rows = (f"Plant {number}|{number}|{number}" for number in range(120))
    long = table("Item|2031|2030", *rows, "Loss per share:||", *(f"Class {n}|1|2" for n in range(8)), "Diluted|7|8")
    ask(replying("absent"), "Diluted?", document(*["Other words follow. " * 40] * 20, *STATEMENT[:3], long))
    prompt = prompt_of(ask.server.sent(CHAT)[-1])
    assert all(own in prompt for own in ("Dollars in millions", "2031 | 2030", "Loss per share", "Diluted | 7"))
    assert "Plant 60" not in prompt
