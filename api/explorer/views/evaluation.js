// Measured quality beside its controls, and the clustered heatmap.
import { get } from "../api.js";
import { h } from "../dom.js";
import { choice, controls, select, setting } from "../parts/controls.js";
import { figures } from "../parts/figure.js";
import { card, empty, heading, more, muted, notes, withCode } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { partTable } from "../parts/table.js";

export function evaluation(state) {
  const lead = "How well each method finds what is known. A result counts only as far as it beats its controls.";
  return [heading("Evaluation", lead), live(() => experiments(state))];
}

async function experiments(state) {
  const [reply, plots] = await Promise.all([get("evaluation"), get("figures/evaluation")]);
  const shown = live(async () => {
    const experiment = reply.items.find(({ id }) => id === state.experiment) ?? reply.items[0];
    if (!experiment) return empty("The data allow no experiment.");
    const own = plots.items.filter(({ id }) => id.startsWith(`${experiment.id}: `));
    const items = own.map((plot) => ({ ...plot, title: plot.id.slice(experiment.id.length + 2) }));
    return card(
      experiment.title,
      h("p", {}, withCode(experiment.description)),
      h("div.columns", {}, await figures({ items }, { titled: true, captioned: false })),
      muted(own[0]?.caption),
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

export function heatmap(state) {
  const shown = live(async () => {
    const values = { edges: state.edges };
    const [reply, drawn] = await Promise.all([get("heatmap", values), figures(get("figures/heatmap", values))]);
    const clusters = reply.disease_clusters.map(({ start, stop, gene_cluster: genes, enrichment: [tested] }) => ({
      diseases: reply.diseases.slice(start, stop).map((disease) => disease.name),
      genes: reply.gene_clusters[genes].genes,
      ...{ fold: tested?.fold, p: tested?.p },
    }));
    return [card("Ranks", drawn), card("Clusters", partTable("clusters", reply, clusters, { explained: true }))];
  });
  const edges = [["", "The whole graph"], ["deleted", "Disease-gene links deleted"]];
  return [
    heading("Diseases and genes", "Which genes rank high for which diseases. Dark blocks are diseases that share genes."),
    controls(choice("Graph", edges, state.edges ?? "", setting(state, "edges", shown))),
    shown,
  ];
}
