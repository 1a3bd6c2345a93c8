// Every view, by its name in the address. Each takes the address's values and the run's overview, and gives the content.
import { heading, link } from "../parts/layout.js";
import { code } from "./code.js";
import { cohorts } from "./cohorts.js";
import { coverage } from "./coverage.js";
import { entryPoints } from "./entry_points.js";
import { evaluation } from "./evaluation.js";
import { heatmap } from "./heatmap.js";
import { home } from "./home.js";
import { keyView } from "./key.js";
import { map } from "./map.js";
import { markers } from "./markers.js";
import { node } from "./node.js";
import { paths } from "./paths.js";
import { ranking } from "./ranking.js";
import { runs } from "./runs.js";
import { search } from "./search.js";
import { trend } from "./trend.js";
import { why } from "./why.js";

const VIEWS = {
  ...{ "": home, "entry-points": entryPoints, key: keyView, search, node, code, ranking, why, paths },
  ...{ cohorts, trend, map, heatmap, markers, coverage, evaluation, runs },
};
const missing = () => heading("There is no such view", ["Search above, or go to ", link("the first page", ""), "."]);

export const viewNamed = (name) => (Object.hasOwn(VIEWS, name) ? VIEWS[name] : missing);
