// A group of patients made of criteria, with a live count.
import { parsed, remember } from "../address.js";
import { post } from "../api.js";
import { debounced, h } from "../dom.js";
import { count } from "../format.js";
import { select, steadyButton } from "../parts/controls.js";
import { copyable } from "../parts/copy.js";
import { card, link, more, muted } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { partTable } from "../parts/table.js";
import { KINDS, criterionForm } from "./criterion.js";
import { definition, groupWith, isFilledIn, isGroup } from "./definition.js";

export const startACohort = (term) => link("Start a cohort from this", "cohorts", { cohort: groupWith(term) });

async function counted(cohort, usage) {
  const reply = await post("cohorts/count", { cohort });
  const { attrition, age, sex } = reply.cohort;
  const tallies = Object.entries({ "After each criterion": attrition, Age: age, Sex: sex }).filter(([, rows]) => rows.length);
  return [
    h("p.count", {}, h("b", {}, count(reply.patients)), " patients"),
    muted(reply.cohort.definition, reply.notes),
    more("Who they are", tallies.map(([title, rows]) => [h("h3", {}, title), partTable("tallies", reply, rows)])),
    more(
      "For a report, the command line or REST",
      muted(usage),
      copyable("definition", JSON.stringify(cohort)),
    ),
  ];
}

// The group is kept in the address as `state[name]`. `otherwise` says what having no criterion means, and `usage`
// how a command takes its definition.
export function builder(state, name, { title, otherwise, usage, criteria = [] }, changed) {
  const group = parsed(state[name], isGroup) ?? { criteria };
  const tally = live(() => (isFilledIn(group) ? counted(definition(group), usage) : muted(otherwise)));
  const recount = debounced(tally.refresh, 250);
  const list = h("div");
  const match = select("Criteria to meet", [["", "Meet every criterion"], ["any", "Meet any criterion"]], group.any, (any) => {
    group.any = any || undefined;
    edited();
  });

  function edited() {
    remember(state, { [name]: group.criteria.length ? JSON.stringify(group) : undefined });
    match.hidden = group.criteria.length < 2;
    tally.ariaBusy = "true";
    recount();
    changed();
  }

  function shown(criterion) {
    const form = criterionForm(criterion, edited, () => {
      group.criteria = group.criteria.filter((each) => each !== criterion);
      form.remove();
      adders[0].focus();
      edited();
    });
    return list.appendChild(form);
  }

  const adders = Object.entries(KINDS).map(([kind, words]) => {
    function add() {
      group.criteria.push({ kind });
      const form = shown(group.criteria.at(-1));
      (form.querySelector("input") ?? form.querySelector("select")).focus();
      edited();
    }
    return steadyButton("button.quiet", `+ ${words}`, add);
  });
  group.criteria.forEach(shown);
  match.hidden = group.criteria.length < 2;
  tally.ariaLive = "polite";
  const element = card([title, match], list, h("p.adders", {}, adders), tally);
  return { element, isFilledIn: () => isFilledIn(group), definition: () => definition(group) };
}
