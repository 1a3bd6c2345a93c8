// One criterion of a cohort, as a form.
import { h } from "../dom.js";
import { checkbox, controls, field, select } from "../parts/controls.js";
import { findCriteria, findMeasurements } from "../parts/finders.js";
import { more } from "../parts/layout.js";
import { terms } from "./terms.js";

export const KINDS = { has: "Diagnosis or drug", value: "Measurement", age: "Age", sex: "Sex", record_size: "Record size" };
const same = (...values) => values.map((value) => [value, value]);

export function criterionForm(criterion, changed, onRemove) {
  const set = (name) => (value) => {
    criterion[name] = value || undefined;
    changed();
  };
  const input = (label, name, attributes) => field(label, { value: criterion[name], ...attributes }, set(name));
  const bound = { type: "number", step: "any" };
  const range = () => h("span.range", {}, input("from", "min", bound), input("to", "max", bound));
  const named = (label, find) => terms(criterion.terms ?? [], { label, find }, set("terms"));
  const forms = {
    has: () => [
      named("A name, a code, or a prefix such as E11*", findCriteria),
      more(
        "Dates and more",
        controls(
          input("since", "since", { type: "date" }),
          input("until", "until", { type: "date" }),
          input("on at least this many days", "days", { type: "number", min: 1 }),
          checkbox("with the codes under it", criterion.descendants, set("descendants")),
        ),
      ),
    ],
    value: () => [
      named("A test's name or code, such as BMI", findMeasurements),
      select("Which result", [["", "latest"], ...same("first", "mean", "min", "max", "any")], criterion.pick, set("pick")),
      range(),
      select("Flag", [["", "any flag"], ...same("high", "low", "abnormal", "normal")], criterion.is, set("is")),
      input("unit", "unit", { size: 7, placeholder: "usual" }),
    ],
    age: range,
    record_size: range,
    sex: () => select("Sex", same("female", "male", "other", "unknown"), criterion.is, set("is")),
  };
  const body = forms[criterion.kind]();
  const remove = h("button.quiet.remove", { type: "button", "aria-label": `Remove criterion: ${KINDS[criterion.kind]}`, onclick: onRemove }, "Remove");
  const must = select("With or without", [["", "With"], ["not", "Without"]], criterion.not, set("not"));
  const parts = ["has", "value"].includes(criterion.kind) ? [remove, body] : [body, remove];
  return h("fieldset.criterion", { "aria-label": KINDS[criterion.kind] }, must, h("b", {}, KINDS[criterion.kind].toLowerCase()), parts);
}
