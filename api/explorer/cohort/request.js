// Results that are worked out when asked for, and taken away when the question changes.
import { h } from "../dom.js";
import { checkbox, controls, firstType, setting, steadyButton, typeSelect } from "../parts/controls.js";
import { live } from "../parts/live.js";

// `action` is the button's text, and `defining` what `without_defining` leaves out.
export function onRequest(state, about, { action, defining, isReady }, make) {
  state.type ??= firstType(about);
  let isAsked = true;
  const region = live(() => isAsked && isReady() && make());
  const said = h("span.muted", { role: "status" });
  function ask(now) {
    isAsked = now;
    said.textContent = now && !isReady() ? "Fill in the first box above." : "";
    region.refresh();
  }
  const bar = controls(
    steadyButton("button.primary", action, () => ask(true)),
    typeSelect(state, about, region),
    checkbox(`Leave out ${defining}`, state.without_defining, setting(state, "without_defining", region)),
    said,
  );
  return { elements: [bar, region], clear: () => ask(false) };
}
