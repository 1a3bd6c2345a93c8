// The current run's methods, and every run.
import { get, requireKey } from "../api.js";
import { h } from "../dom.js";
import { card, heading } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { askedTable, table } from "../parts/table.js";

const when = ({ created }) => created && `${created.slice(0, 16).replace("T", " ")} UTC`;

export function runs(state, about) {
  async function ask(limit) {
    const reply = await get("runs", { limit });
    return { ...reply, items: reply.items.map((run) => ({ ...run, created: when(run) })) };
  }
  const list = live(async () => {
    requireKey();
    return card("Every run", await askedTable("runs", ask, 20));
  });
  return [
    heading("Runs", "Each build makes a run, which never changes. The explorer shows the current one."),
    list,
    h("div.columns", {}, card("How this run was made", h("p", {}, about.methods)), card("What it holds", table("types", about))),
  ];
}
