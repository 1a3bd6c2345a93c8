// The first page.
import { h } from "../dom.js";
import { count } from "../format.js";
import { card, heading, headlines, link, muted } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { askedTable } from "../parts/table.js";
import { CAVEATS } from "../words.js";
import { cohortsOf, entered } from "./entry_points.js";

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
      about.patients && [count(about.patients), "patients with a diagnosis, drug or abnormal result, rounded"],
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
