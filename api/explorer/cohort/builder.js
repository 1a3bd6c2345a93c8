// A group of patients made of rules, with a live count.
import { parsed, remember } from "../address.js";
import { post } from "../api.js";
import { debounced, h } from "../dom.js";
import { count } from "../format.js";
import { controls, select } from "../parts/controls.js";
import { card, more, muted } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { partTable } from "../parts/table.js";
import { definition } from "./definition.js";
import { KINDS, ruleForm } from "./rule.js";

// Leaving a box turns its text into a chip, which would move a button from under the pointer in mid-click.
function steadyButton(tag, text, act) {
  function onclick(event) {
    event.currentTarget.focus();
    act();
  }
  return h(tag, { type: "button", onmousedown: (event) => event.preventDefault(), onclick }, text);
}

async function counted(cohort) {
  const reply = await post("cohorts/count", { cohort });
  const { attrition, age, sex } = reply.cohort;
  const tallies = Object.entries({ "After each rule": attrition, Age: age, Sex: sex }).filter(([, rows]) => rows.length);
  return [
    h("p.count", {}, h("b", {}, count(reply.patients)), " patients"),
    muted(reply.cohort.definition, reply.notes),
    more("Who they are", tallies.map(([title, rows]) => [h("h3", {}, title), partTable("tallies", reply, rows)])),
  ];
}

// The group is kept in the address as `state[name]`. `otherwise` says what having no rule means.
export function builder(state, name, { title, otherwise, rules = [] }, changed) {
  const group = parsed(state[name]) ?? { rules };
  const tally = live(() => (definition(group) ? counted(definition(group)) : muted(otherwise)));
  const recount = debounced(tally.refresh, 250);
  const list = h("div");
  const match = select("Rules to meet", [["", "Meet every rule"], ["any", "Meet any rule"]], group.any, (any) => {
    group.any = any || undefined;
    edited();
  });

  function edited() {
    remember(state, { [name]: group.rules.length ? JSON.stringify(group) : undefined });
    match.hidden = group.rules.length < 2;
    tally.ariaBusy = "true";
    recount();
    changed();
  }

  function shown(rule) {
    const form = ruleForm(rule, edited, () => {
      group.rules = group.rules.filter((each) => each !== rule);
      form.remove();
      adders[0].focus();
      edited();
    });
    return list.appendChild(form);
  }

  const adders = Object.entries(KINDS).map(([kind, words]) => {
    function add() {
      group.rules.push({ kind });
      const form = shown(group.rules.at(-1));
      (form.querySelector("input") ?? form.querySelector("select")).focus();
      edited();
    }
    return steadyButton("button.quiet", `+ ${words}`, add);
  });
  group.rules.forEach(shown);
  match.hidden = group.rules.length < 2;
  tally.ariaLive = "polite";
  const element = card([title, match], list, h("p.adders", {}, adders), tally);
  return { element, definition: () => definition(group) };
}

// Results that are worked out when asked for, and taken away when the question changes.
export function onRequest(text, isReady, make) {
  let isAsked = true;
  const region = live(() => isAsked && isReady() && make());
  const said = h("span.muted", { role: "status" });
  function ask(now) {
    isAsked = now;
    said.textContent = now && !isReady() ? "Fill in the first box above." : "";
    region.refresh();
  }
  const button = steadyButton("button.primary", text, () => ask(true));
  return { region, clear: () => ask(false), bar: (...options) => controls(button, options, said) };
}
