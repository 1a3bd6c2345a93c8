// The key lives in this tab's session storage, where /docs also looks for it.
import { h } from "./dom.js";

export const key = () => sessionStorage.getItem("key");

export const forgetKey = () => sessionStorage.removeItem("key");

export function takeKeyFromAddress() {
  const given = new URLSearchParams(location.hash.slice(1)).get("key");
  if (given === null) return;
  sessionStorage.setItem("key", given);
  history.replaceState(null, "", location.pathname);
}

export function keyForm(then) {
  const input = h("input", { type: "password", required: true, autocomplete: "off", pattern: "[ -~]+" });
  function onsubmit(event) {
    event.preventDefault();
    // The whole of the printed link will do.
    sessionStorage.setItem("key", input.value.trim().replace(/^.*#key=/, ""));
    then();
  }
  return [
    h("form.controls", { onsubmit }, h("label", {}, "Key", input), h("button.primary", {}, "Use this key")),
    h("p.muted", {}, "It is in the link that psev serve printed, or whoever runs the server has it. Only this tab keeps it."),
  ];
}
