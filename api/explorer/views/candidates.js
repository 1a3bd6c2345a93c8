// The candidate genes on a condition's page.
import { address } from "../address.js";
import { get, of, requireModel } from "../api.js";
import { choice, controls, setting } from "../parts/controls.js";
import { card, muted } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { table } from "../parts/table.js";

export const CONDITIONS = ["Disease", "Symptom", "SideEffect"];
const RANKERS = [["", "Using known gene links"], ["graph", "Without them"]];

export function candidates(state, about, { id, type }) {
  if (!CONDITIONS.includes(type)) return null;
  const ask = (limit) => get(of("candidates", id), { ranker: state.ranker, paths: 0, limit });
  const why = (item) => address("paths", { source: id, target: item.id });
  const list = live(async () => {
    requireModel(about, "candidates");
    const reply = await ask(8);
    return [table("candidates", reply, { ask, why, explained: true }), muted(reply.query.note)];
  });
  return card(
    "Candidate genes",
    muted("Genes that the graph does not link to it yet, ranked by a model made for that, not by z."),
    controls(choice("Ranker", RANKERS, state.ranker ?? "", setting(state, "ranker", list))),
    list,
  );
}
