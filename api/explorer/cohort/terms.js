// A list of names or codes, as chips above a box that adds one.
import { fill, h } from "../dom.js";
import { suggest } from "../parts/suggest.js";

export function terms(chosen, { label, find, single = false, joint = "or " }, changed) {
  const chips = h("div");
  const box = suggest({
    ...{ label, find, picksOnLeaving: true },
    onPick: ({ id, name }) => set([...(single ? [] : chosen), { id, name }]),
  });

  function chip(term, place) {
    function onclick() {
      set(chosen.filter((each) => each !== term));
      box.firstChild.focus();
    }
    const remove = h("button.quiet", { type: "button", "aria-label": `Remove ${term.name}`, onclick }, "✕");
    return [place > 0 && joint, h("span.chip", { title: term.id }, term.name, remove)];
  }

  function set(now) {
    fill(chips, (chosen = now).map(chip));
    changed(now);
  }

  return h("div.terms", {}, fill(chips, chosen.map(chip)), box);
}
