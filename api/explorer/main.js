// Shows the view that the address names.
import { here } from "./address.js";
import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { takeKeyFromAddress } from "./key.js";
import { heading } from "./parts/layout.js";
import { live } from "./parts/live.js";
import { cohorts } from "./views/cohorts.js";
import { coverage } from "./views/coverage.js";
import { evaluation, heatmap } from "./views/evaluation.js";
import { entryPoints, home, keyView, missing } from "./views/home.js";
import { map } from "./views/map.js";
import { markers } from "./views/markers.js";
import { code, node } from "./views/node.js";
import { ranking } from "./views/ranking.js";
import { runs } from "./views/runs.js";
import { search, searchBox } from "./views/search.js";
import { trend } from "./views/trend.js";
import { paths, why } from "./views/why.js";
import { CAVEATS } from "./words.js";

// Each takes the address's values and the run's overview, and gives the page's content.
const VIEWS = new Map(
  Object.entries({
    ...{ "": home, "entry-points": entryPoints, key: keyView, search, node, code, ranking, why, paths },
    ...{ cohorts, trend, map, heatmap, markers, coverage, evaluation, runs },
  }),
);
const main = document.querySelector("main");

function show() {
  takeKeyFromAddress();
  const { view, state } = here();
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#/${view}` ? "page" : null;
  const page = live(async () => {
    const about = await get("overview");
    return [about.notice && h("p.notice", {}, about.notice), await (VIEWS.get(view) ?? missing)(state, about)];
  });
  page.addEventListener("shown", () => {
    if (!page.querySelector("h1")) page.prepend(heading("This cannot be shown"));
    if (page.isConnected) document.title = `${page.querySelector("h1").textContent} · psev`;
  });
  fill(main, page);
}

fill(document.getElementById("search"), searchBox());
fill(document.getElementById("use"), CAVEATS.use);
document.getElementById("skip").addEventListener("click", () => main.focus());
addEventListener("hashchange", () => {
  show();
  main.focus();
  scrollTo(0, 0);
});
show();
