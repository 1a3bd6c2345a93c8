// Giving a key, and taking it back.
import { go } from "../address.js";
import { h } from "../dom.js";
import { forgetKey, key, keyForm } from "../key.js";
import { card, heading } from "../parts/layout.js";

export function keyView() {
  function onclick() {
    forgetKey();
    go("");
  }
  return [
    heading("Key", "The reader key opens stored results. The analyst key also opens cohorts, trends and runs."),
    card(
      key() ? "This tab has a key" : "This tab has no key",
      keyForm(() => go("")),
      key() && h("button", { onclick }, "Forget the key"),
    ),
  ];
}
