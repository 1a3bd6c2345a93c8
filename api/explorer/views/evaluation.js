// Measured quality beside its controls.
import { get } from "../api.js";
import { h } from "../dom.js";
import { controls, select, setting } from "../parts/controls.js";
import { sideBySide } from "../parts/figure.js";
import { card, empty, heading, more, notes, withCode } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { partTable } from "../parts/table.js";

export function evaluation(state) {
  const lead = "How well each method finds what is known. A result counts only as far as it beats its controls.";
  return [heading("Evaluation", lead), live(() => experiments(state))];
}

async function experiments(state) {
  const reply = await get("evaluation");
  const plots = await get("figures/evaluation");
  const shown = live(async () => {
    const experiment = reply.items.find(({ id }) => id === (state.experiment ?? id));
    if (!experiment) return empty(state.experiment ? "This run has no such experiment." : "The data allow no experiment.");
    const own = plots.items.filter(({ id }) => id.startsWith(`${experiment.id}: `));
    const items = own.map((plot) => ({ ...plot, title: plot.id.slice(experiment.id.length + 2) }));
    return card(
      experiment.title,
      h("p", {}, withCode(experiment.description)),
      await sideBySide("columns", items),
      notes(experiment.notes),
      more("All figures, as a table", partTable("figures", reply, experiment.figures)),
    );
  });
  const options = reply.items.map(({ id, title }) => [id, title]);
  return [
    controls(h("label", {}, "Experiment", select("Experiment", options, state.experiment, setting(state, "experiment", shown)))),
    shown,
    reply.skipped.length > 0 && card("Skipped", notes(reply.skipped.map(({ id, reason }) => `${id}: ${reason}`))),
  ];
}
