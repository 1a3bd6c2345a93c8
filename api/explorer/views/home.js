// The first page, and the other small ones.
import { go } from "../address.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { count, plural } from "../format.js";
import { key, keyForm } from "../key.js";
import { controls, select, setting } from "../parts/controls.js";
import { card, heading, headlines, link, muted } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { askedTable } from "../parts/table.js";
import { CAVEATS } from "../words.js";

const cohortsOf = (type) => (limit) => get("entry-points", { type, limit });
const entered = (about) => about.items.filter((each) => each.entry_points);

const WAYS = [
  ["cohorts", "Compare two cohorts", "Choose patients by diagnosis, drug, measurement, age or sex."],
  ["trend", "Follow a measurement", "See what climbs the ranking as BMI, a lab value or age rises."],
  ["map", "Look at the map", "Diseases and genes, with those that are alike close together."],
  ["evaluation", "Judge how far to trust it", "Each method beside the baselines that it has to beat."],
];

export function home(state, about) {
  const sum = (name) => count(about.items.reduce((total, each) => total + each[name], 0));
  const type = entered(about).find((each) => each.type === "Disease")?.type;
  const largest = live(() => askedTable("entry_points", cohortsOf(type), 8, { grows: false }));
  const ways = WAYS.map(([view, title, words]) => [h("h3", {}, link(title, view)), muted(words)]);
  return [
    heading("What marks a group of patients, and why", CAVEATS.psev),
    headlines(
      about.patients && [count(about.patients), "patients with a finding, rounded"],
      [sum("nodes"), "nodes in the graph"],
      [sum("entry_points"), "entry points: nodes that the records lead to"],
    ),
    h(
      "div.columns",
      {},
      card(["Search above, or start here", link("All entry points", "entry-points")], largest),
      card("Go further", ways),
    ),
  ];
}

export function entryPoints(state, about) {
  const list = live(() => askedTable("entry_points", cohortsOf(state.type), 50));
  const types = [["", "All types"], ...entered(about).map(({ type }) => [type, plural(type)])];
  return [
    heading("Entry points", `The nodes that the records of at least ${about.min_patients} patients lead to.`),
    controls(select("Node type", types, state.type, setting(state, "type", list))),
    card("By number of patients", list),
  ];
}

export function keyView() {
  function onclick() {
    sessionStorage.removeItem("key");
    go("");
  }
  return [
    heading("Key", "The reader key opens stored results. The analyst key also opens cohorts, trends and runs."),
    card(
      key() ? "This tab has a key" : "This tab has no key",
      keyForm(() => go("")),
      key() && h("button", { onclick }, "Forget the key"),
    ),
  ];
}

export const missing = () => heading("There is no such view", ["Search above, or go to ", link("the first page", ""), "."]);
