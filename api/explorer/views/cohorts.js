// Build a cohort, and compare it with a second or with everybody else.
import { address } from "../address.js";
import { MOST_ROWS, post, requireKey } from "../api.js";
import { builder } from "../cohort/builder.js";
import { onRequest } from "../cohort/request.js";
import { h } from "../dom.js";
import { count, plural } from "../format.js";
import { choice, controls, setting } from "../parts/controls.js";
import { figures } from "../parts/figure.js";
import { card, heading, headlines, notes } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { table } from "../parts/table.js";
import { CAVEATS } from "../words.js";

const COHORT = {
  title: "Cohort",
  otherwise: "Fill in a criterion to count its patients.",
  usage: "Save this as cohort.json, and run `psev report cohort.json` or `psev cohort cohort.json`.",
};
const VERSUS = {
  title: "Compared with",
  otherwise: "Everybody else, until you add a criterion.",
  usage: "Save this as versus.json, and add `--versus versus.json` to the command.",
};
const SWAPPED = "The sides are swapped here: the others stand as the cohort, and your cohort is what they are compared with.";

export function cohorts(state, about) {
  requireKey();
  const changed = () => results.clear();
  const first = builder(state, "cohort", { ...COHORT, criteria: [{ kind: "has" }] }, changed);
  const second = builder(state, "versus", VERSUS, changed);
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
    return [
      table("cohort", reply, { ask: asking, why: (item) => why(item.id, isLower), explained: true }),
      notes([...(isLower ? [SWAPPED] : []), CAVEATS.score, ...reply.notes]),
    ];
  });
  const onPick = (id, point) => location.assign(why(id, point.x < 0));
  const directions = [["", "Higher in the cohort"], ["1", "Higher in the others"]];
  return [
    headlines(
      [count(higher.patients), "patients in the cohort"],
      higher.versus && [count(higher.versus.patients), "to compare with, who are not in it"],
    ),
    card("Size and certainty of each difference", live(() => figures(ask("figures/cohorts/psev", false)(MOST_ROWS), { onPick }))),
    card(`${plural(type)} that differ`, controls(choice("Direction", directions, state.lower ?? "", setting(state, "lower", list))), list),
  ];
}
