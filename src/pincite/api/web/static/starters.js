// What can be done with the chosen documents, and the questions to settle first.

import { get, request, submit } from "./api.js";
import { prompt } from "./dialogs.js";
import { button, h } from "./dom.js";
import { jobLink, readLink } from "./links.js";
import { say, sayError } from "./words.js";

/** By job type: the fewest documents it needs, and how it starts. */
export const STARTERS = {
  ask: { least: 1, start: (documents) => (location.hash = readLink(idsOf(documents))) },
  check: {
    least: 1,
    start: (documents) => run({ type: "check", document_ids: idsOf(documents), skip_unreadable: true }),
  },
  compare: { least: 2, start: startComparison },
  grid: { least: 1, start: startGrid },
};

const idsOf = (documents, except) => documents.map((each) => each.document_id).filter((id) => id !== except);
const optionsOf = (documents) => documents.map((each) => new Option(each.name, each.document_id));
const baseField = (options, help) =>
  h("label.field", say("baseDocument"), h("select", { name: "base" }, options), h("span.muted", say(help)));

async function run(job) {
  location.hash = jobLink((await submit(job)).id);
}

async function startComparison(documents) {
  const body = baseField(optionsOf(documents), "baseHelp");
  const reply = await prompt({ title: say("type_compare"), body, yes: say("start") });
  if (reply) await run({ type: "compare", base_id: reply.base, document_ids: idsOf(documents, reply.base) });
}

async function startGrid(documents) {
  const { checklists } = await get("checklists");
  const field = h("textarea", { name: "questions", rows: 10, required: true });
  const problem = h("p.error", { role: "alert" });
  const take = (questions) => {
    field.value = questions.join("\n");
    problem.textContent = "";
  };
  const names = checklists.map(({ name }) => new Option(say(`checklist_${name}`, {}, name), name));
  const picker = h("select", { "aria-label": say("checklist") }, new Option(say("ownQuestions"), ""), names);
  picker.onchange = () => take(checklists[picker.selectedIndex - 1]?.questions ?? []);
  const file = h("input", { type: "file", hidden: true });
  file.onchange = async () => {
    const body = new FormData();
    body.append("file", file.files[0]);
    file.value = "";
    try {
      take((await (await request("checklists", { method: "POST", body })).json()).questions);
    } catch (error) {
      problem.textContent = sayError(error);
    }
  };
  const body = [
    h(
      "div.field",
      say("checklist"),
      h(
        "div.row",
        picker,
        button("", say("checklistFile"), () => file.click()),
        file,
      ),
    ),
    h("label.field", say("questions"), field),
    problem,
    documents.length > 1 && baseField([new Option(say("noBase"), ""), optionsOf(documents)], "gridBaseHelp"),
  ];
  const reply = await prompt({ title: say("type_grid"), body, yes: say("start") });
  if (!reply) return;
  const questions = reply.questions
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  await run({ type: "grid", questions, base_id: reply.base || null, document_ids: idsOf(documents, reply.base) });
}
