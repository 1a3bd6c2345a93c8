// What the mapping reached and lost.
import { get } from "../api.js";
import { count } from "../format.js";
import { figures } from "../parts/figure.js";
import { card, heading, muted, notes } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { table, wholeTable } from "../parts/table.js";
import { CAVEATS } from "../words.js";

export async function coverage() {
  const ask = (limit) => get("coverage", { limit });
  const reply = await ask(15);
  const parts = [...reply.systems, ...reply.routes].sort((one, other) => one.system.localeCompare(other.system));
  const rows = [reply.overall, ...parts].map((each) => ({ ...each, system: each.system ?? "all", route: each.route ?? "all" }));
  const lost = reply.left_out.map(({ file, count: many, what }) => `${file}: ${many ? count(many) : "a few"} ${what}.`);
  return [
    heading("Mapping coverage", "A code counts in a result only if it leads to a node of the graph. This is how many do."),
    card("What reaches the graph", live(() => figures(get("figures/coverage", { limit: 0 }))), notes(reply.advice)),
    card(
      "The commonest codes that reach no node",
      table("unmapped", reply, { ask, none: "Every common code reaches a node." }),
      muted(reply.total && CAVEATS.mapping),
    ),
    card("By system and route", wholeTable("coverage", { ...reply, items: rows }, 15)),
    lost.length > 0 && card("Left out when loading", notes(lost)),
  ];
}
