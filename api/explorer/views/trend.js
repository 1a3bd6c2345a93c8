// Rank against a continuous variable.
import { address, parsed, remember } from "../address.js";
import { post, requireKey } from "../api.js";
import { builder } from "../cohort/builder.js";
import { onRequest } from "../cohort/request.js";
import { terms } from "../cohort/terms.js";
import { h } from "../dom.js";
import { count, plural } from "../format.js";
import { controls, field } from "../parts/controls.js";
import { figures } from "../parts/figure.js";
import { findMeasurements, findNodes } from "../parts/finders.js";
import { card, heading, notes } from "../parts/layout.js";
import { partTable, table } from "../parts/table.js";
import { CAVEATS } from "../words.js";

const ATTRIBUTES = [
  { id: "age", name: "Age", detail: "in years, at the latest record" },
  { id: "record_size", name: "Record size", detail: "how much is recorded of a patient" },
];
const findVariables = async (q) => [
  ...ATTRIBUTES.filter(({ name }) => name.toLowerCase().includes(q.toLowerCase())),
  ...(await findMeasurements(q)),
];

const AMONG = {
  title: "Among",
  otherwise: "Everybody who has a value, until you add a criterion.",
  usage: "Save this as cohort.json, and add `--cohort cohort.json` to `psev trend`.",
};

export function trend(state, about) {
  requireKey();
  const chosen = (name) => parsed(state[name], (terms) => terms.every(({ id }) => id)) ?? [];
  const set = (name) => (value) => {
    remember(state, { [name]: Array.isArray(value) ? JSON.stringify(value) : value });
    results.clear();
  };
  const among = builder(state, "cohort", AMONG, () => results.clear());
  const question = () => ({
    ...{ variable: chosen("variable")[0].id, cohort: among.definition(), type: state.type },
    ...{ follow: chosen("follow").map((node) => node.id), without_defining: Boolean(state.without_defining) },
    bounds: boundsIn(state.bounds),
  });
  const request = { action: "Show the trend", defining: "what the variable itself leads to", isReady: () => chosen("variable").length > 0 };
  const results = onRequest(state, about, request, () => followed(question(), chosen("variable")[0].name));
  const variable = card(
    "Variable",
    controls(terms(chosen("variable"), { label: "BMI, age, or a test's name or code", find: findVariables, single: true }, set("variable"))),
    controls(field("Split at", { value: state.bounds, placeholder: "such as 18.5, 25, 30", size: 20 }, set("bounds")), h("span.muted", {}, "Empty gives quartiles.")),
    controls(terms(chosen("follow"), { label: "Nodes to follow (optional)", find: findNodes, joint: "" }, set("follow"))),
  );
  return [
    heading("Trends", "Group patients by a measurement or their age, and see which nodes climb the ranking as it rises."),
    h("div.columns", {}, variable, among.element),
    results.elements,
  ];
}

// They are not put in order, since 18,5 would then pass as 5 and 18.
function boundsIn(text = "") {
  const bounds = text.split(/[\s,;]+/).filter(Boolean).map(Number);
  if (!bounds.every((bound, place) => bound > (bounds[place - 1] ?? -Infinity))) {
    throw new Error("“Split at” takes rising numbers, such as 18.5, 25, 30. Leave it empty for quartiles.");
  }
  return bounds.length ? bounds : undefined;
}

// The highest group and the lowest, as cohorts.
function ends({ variable, cohort }, groups) {
  const isAttribute = ATTRIBUTES.some(({ id }) => id === variable.toLowerCase());
  const having = (range) => ({ [isAttribute ? "attribute" : "value"]: variable, ...range });
  const [low, high] = [groups[0], groups.at(-1)].map((group) => Number(group.label.slice(1)));
  const among = (...parts) => ({ all: cohort ? [cohort, ...parts] : parts });
  return { cohort: among(having({ min: high })), versus: among(having({ max: low }), { not: having({ min: low }) }) };
}

async function followed(question, name) {
  const ask = (limit) => post("cohorts/trend", { ...question, limit });
  const why = ({ id }) => address("why", { ...ends(question, reply.groups), target: id, without_defining: question.without_defining || null });
  const onPick = (id) => location.assign(why({ id }));
  const [reply, drawn] = await Promise.all([ask(15), figures(post("figures/cohorts/trend", { ...question, limit: 5 }), { onPick })]);
  return [
    card(`Rank against ${name}`, drawn),
    reply.followed.length > 0 && card("The nodes that you follow", partTable("trend", reply, reply.followed, { why })),
    card(`${plural(question.type)} that rise most`, table("trend", reply, { ask, why, explained: true }), notes([CAVEATS.score, ...reply.notes])),
    card(`The groups: ${count(reply.patients)} patients`, partTable("trend_groups", reply, reply.groups)),
  ];
}
