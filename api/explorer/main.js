// Shows the view that the address names.
import { here } from "./address.js";
import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { takeKeyFromAddress } from "./key.js";
import { heading } from "./parts/layout.js";
import { live } from "./parts/live.js";
import { viewNamed } from "./views/index.js";
import { searchBox } from "./views/search.js";
import { CAVEATS } from "./words.js";

const main = document.querySelector("main");
// How far down each page was when it was left. The browser cannot scroll there itself, as the content comes later.
const depths = new Map();

function show() {
  takeKeyFromAddress();
  const { view, state } = here();
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#/${view}` ? "page" : null;
  const page = live(async () => {
    const about = await get("overview");
    return [about.notice && h("p.notice", {}, about.notice), await viewNamed(view)(state, about)];
  });
  let depth = history.state?.wasShown && depths.get(location.href);
  history.replaceState({ wasShown: true }, "");
  page.addEventListener("shown", () => {
    if (!page.isConnected) return;
    if (!page.querySelector("h1")) page.prepend(heading("This cannot be shown"));
    document.title = `${page.querySelector("h1").textContent} · psev`;
    if (depth && !page.querySelector("[aria-busy=true]")) {
      scrollTo(0, depth);
      depth = 0;
    }
  });
  fill(main, page);
}

fill(document.getElementById("search"), searchBox());
fill(document.getElementById("use"), CAVEATS.use);
document.getElementById("skip").addEventListener("click", () => main.focus());
history.scrollRestoration = "manual";
addEventListener("hashchange", ({ oldURL }) => {
  depths.set(oldURL, scrollY);
  show();
  main.focus();
  scrollTo(0, 0);
});
show();
