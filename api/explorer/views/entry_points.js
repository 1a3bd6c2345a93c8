// The nodes that have a PSEV.
import { get } from "../api.js";
import { plural } from "../format.js";
import { controls, select, setting } from "../parts/controls.js";
import { card, heading } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { askedTable } from "../parts/table.js";

export const cohortsOf = (type) => (limit) => get("entry-points", { type, limit });
export const entered = (about) => about.items.filter((each) => each.entry_points);

export function entryPoints(state, about) {
  const list = live(() => askedTable("entry_points", cohortsOf(state.type), 50));
  const types = [["", "All types"], ...entered(about).map(({ type }) => [type, plural(type)])];
  return [
    heading("Entry points", `The nodes that the records of at least ${about.min_patients} patients lead to.`),
    controls(select("Node type", types, state.type, setting(state, "type", list))),
    card("By number of patients", list),
  ];
}
