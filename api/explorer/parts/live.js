// A part of a page that comes from the server: it shows that it is working, then its content or why there is none.
import { corrected } from "../address.js";
import { Refusal } from "../api.js";
import { fill, h } from "../dom.js";
import { key, keyForm } from "../key.js";
import { closest, pageOf, withCode } from "./layout.js";

export function live(make) {
  const region = h("div");
  let latest = 0;
  region.refresh = async () => {
    const mine = ++latest;
    region.ariaBusy = "true";
    const content = await (async () => make())().catch((error) => problem(error, region.refresh));
    if (mine !== latest) return;
    fill(region, content).ariaBusy = "false";
    region.dispatchEvent(new Event("shown", { bubbles: true }));
  };
  region.refresh();
  return region;
}

export function problem(error, retry) {
  if (error instanceof TypeError) reportError(error);
  if (error instanceof Refusal && [401, 403].includes(error.status)) {
    const needed = error.message.includes("analyst") ? "the analyst key, as it reads the records" : "the reader key";
    const words = `${key() ? "The key that you gave does not open this. " : ""}It needs ${needed}.`;
    return h("section.card", { role: "alert" }, h("h2", {}, "This needs a key"), h("p", {}, words), keyForm(retry));
  }
  const words = error.message.split(" Closest matches:")[0];
  // A match mends the question, rather than leading away from it.
  const typed = words.match(/'(.+?)'(?!\w)/)?.[1];
  const matches = closest(error.matches, (match) => corrected(typed, match) ?? pageOf(match));
  return h("div.problem", { role: "alert" }, h("p", {}, withCode(words)), matches);
}
