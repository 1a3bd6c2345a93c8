// Text to take elsewhere, with a button that copies it.
import { fill, h } from "../dom.js";
import { controls } from "./controls.js";

export function copyable(what, text) {
  const shown = h("pre", { tabindex: 0, "aria-label": what }, text);
  const said = h("span.muted", { role: "status" });
  async function onclick() {
    getSelection().selectAllChildren(shown);
    // Browsers give no clipboard to a page that came by plain HTTP from another machine.
    const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    fill(said, copied ? "Copied." : "Selected: press Ctrl+C to copy.");
  }
  return [shown, controls(h("button", { onclick }, `Copy the ${what}`), said)];
}
