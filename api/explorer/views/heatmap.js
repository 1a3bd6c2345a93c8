// Diseases and genes, clustered by rank.
import { get } from "../api.js";
import { choice, controls, setting } from "../parts/controls.js";
import { figures } from "../parts/figure.js";
import { card, heading } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { partTable } from "../parts/table.js";

export function heatmap(state) {
  const shown = live(async () => {
    const values = { edges: state.edges };
    // One after the other, since the first to ask makes the server cluster them.
    const reply = await get("heatmap", values);
    const drawn = await figures(get("figures/heatmap", values));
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
