// Build a cohort, and compare it with a second or with everybody else.
import { address } from "../address.js";
import { MOST_ROWS, post, requireKey } from "../api.js";
import { builder } from "../cohort/builder.js";
import { onRequest } from "../cohort/request.js";
import { h } from "../dom.js";
import { plural } from "../format.js";
import { choice, controls, setting } from "../parts/controls.js";
import { figures } from "../parts/figure.js";
import { card, heading, notes } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { table } from "../parts/table.js";
import { CAVEATS } from "../words.js";

export function cohorts(state, about) {
  requireKey();
  const changed = () => results.clear();
  const start = { title: "Cohort", otherwise: "Fill in a criterion to count its patients.", criteria: [{ kind: "has" }] };
  const first = builder(state, "cohort", start, changed);
  const second = builder(state, "versus", { title: "Compared with", otherwise: "Everybody else, until you add a criterion." }, changed);
  const request = { action: "Compare", defining: "what defines the cohort", isReady: first.isFilledIn };
  const results = onRequest(state, about, request, () => compared(state, first.definition(), second.definition()));
  return [
    heading("Cohorts", "Choose some patients, and see which genes, drugs or pathways mark them beside others."),
    h("div.columns", {}, first.element, second.element),
    results.elements,
  ];
}

async function compared(state, cohort, versus) {
  const { type, without_defining } = state;
  // What is lower in the cohort is higher in the others, so it is asked for with the sides swapped.
  const sides = (isLower) =>
    isLower ? { cohort: versus ? { all: [versus, { not: cohort }] } : { not: cohort }, versus: cohort } : { cohort, versus };
  const ask = (route, isLower) => (limit) => post(route, { ...sides(isLower), type, without_defining: Boolean(without_defining), limit });
  const why = (target, isLower) => {
    const { cohort, versus = { not: cohort } } = sides(isLower);
    return address("why", { cohort, versus, target, without_defining });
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
