// Build a cohort, and compare it with a second or with everybody else.
import { address } from "../address.js";
import { MOST_ROWS, post, requireKey } from "../api.js";
import { builder, onRequest } from "../cohort/builder.js";
import { h } from "../dom.js";
import { plural } from "../format.js";
import { checkbox, choice, controls, firstType, setting, typeSelect } from "../parts/controls.js";
import { figures } from "../parts/figure.js";
import { card, heading, notes } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { table } from "../parts/table.js";
import { CAVEATS } from "../words.js";

export function cohorts(state, about) {
  requireKey();
  state.type ??= firstType(about);
  const changed = () => results.clear();
  const start = { title: "Cohort", otherwise: "Fill in a rule to count its patients.", rules: [{ kind: "has" }] };
  const first = builder(state, "cohort", start, changed);
  const second = builder(state, "versus", { title: "Compared with", otherwise: "Everybody else, until you add a rule." }, changed);
  const results = onRequest("Compare", first.definition, () => compared(state, first.definition(), second.definition()));
  return [
    heading("Cohorts", "Choose some patients, and see which genes, drugs or pathways mark them beside others."),
    h("div.columns", {}, first.element, second.element),
    results.bar(
      typeSelect(state, about, results.region),
      checkbox("Leave out what defines the cohort", state.without, setting(state, "without", results.region)),
    ),
    results.region,
  ];
}

async function compared(state, cohort, versus) {
  const { type, without } = state;
  // What is lower in the cohort is higher in the others, so it is asked for with the sides swapped.
  const sides = (isLower) =>
    isLower ? { cohort: versus ? { all: [versus, { not: cohort }] } : { not: cohort }, versus: cohort } : { cohort, versus };
  const ask = (route, isLower) => (limit) => post(route, { ...sides(isLower), type, without_defining: Boolean(without), limit });
  const why = (target, isLower) => {
    const { cohort, versus = { not: cohort } } = sides(isLower);
    return address("why", { cohort, versus, target, without });
  };
  const higher = await ask("cohorts/psev", false)(15);
  const list = live(async () => {
    const [isLower, asking] = [Boolean(state.lower), ask("cohorts/psev", state.lower)];
    const reply = isLower ? await asking(15) : higher;
    return [table("cohort", reply, { ask: asking, why: (item) => why(item.id, isLower), explained: true }), notes([CAVEATS.score, ...reply.notes])];
  });
  const onPick = (id, point) => location.assign(why(id, point.x < 0));
  const directions = [["", "Higher in the cohort"], ["1", "Higher in the others"]];
  return [
    card("Size and certainty of each difference", live(() => figures(ask("figures/cohorts/psev", false)(MOST_ROWS), { onPick }))),
    card(`${plural(type)} that differ`, controls(choice("Direction", directions, state.lower ?? "", setting(state, "lower", list))), list),
  ];
}
