/** The choices for a run. The optimizer's settings stay live while it trains; the rest waits for the next. */

import { numberBox, rulePicker, settingsForm } from "../shared/controls.js";
import { h, select, setText, showFormula } from "../shared/dom.js";
import { count } from "./numbers.js";

/** @typedef {import("./main.js").Context} Context @typedef {import("./main.js").Part} Part */

/** @param {string} name @param {HTMLElement} input @param {string} help */
const field = (name, input, help) => h("label", { class: "field", title: help }, h("span", {}, name), input);

/** @param {Context} context @returns {Part} */
export function networkPanel({ session }) {
  const layers = h("input", {
    type: "text",
    maxlength: 100,
    autocomplete: "off",
    placeholder: "none",
    oninput: () => session.edit({ layers: layers.value }),
  });
  const activation = select("Activation", session.choices.activations, (activation) =>
    session.edit({ activation }),
  );
  /** @param {"batch" | "epochs" | "seed"} key @param {string} name @param {string} help @param {any} range */
  const number = (key, name, help, range) => {
    const box = numberBox(name, range, (value) => session.edit({ [key]: value }));
    return { element: field(name, box.element, help), render: () => box.set(session.form[key]) };
  };
  const { images, largest_seed } = session.choices;
  const numbers = [
    number("batch", "Batch size", "Images in each step", { kind: "whole", low: 1, high: images.training }),
    number("epochs", "Epochs", "Passes over the training images", { low: 0.001, high: 100_000 }),
    number("seed", "Seed", "Decides the first weights and the order of the images", {
      kind: "whole",
      low: 0,
      high: largest_seed,
    }),
  ];
  const fields = h(
    "fieldset",
    {},
    h(
      "div",
      { class: "row" },
      field("Hidden layers", layers, "Units in each hidden layer, such as 300, 100"),
      field("Activation", activation, "What a hidden unit does to the sum of its inputs"),
    ),
    h("div", { class: "row" }, ...numbers.map(({ element }) => element)),
  );
  const size = h("p", { class: "size", "aria-live": "polite" });

  return {
    element: h("section", { class: "card network", "aria-label": "Network" }, fields, size),
    render() {
      const { form, plan } = session;
      fields.disabled = session.locked;
      if (layers.value !== form.layers) layers.value = form.layers;
      activation.value = form.activation;
      for (const box of numbers) box.render();
      size.classList.toggle("problem", !!plan.problem);

      setText(size, plan.problem ?? `${plan.widths.join(" → ")}: ${count(plan.weights)} weights`);
    },
  };
}

/** @param {Context} context @returns {Part} */
export function optimizerPanel({ session }) {
  const { rules, schedules } = session.choices;
  const ruleNamed = (/** @type {string} */ name) => rules.find((rule) => rule.name === name);
  const picker = rulePicker("Optimizer", rules, (rule) => {
    const { schedule } = session.form.values;
    session.edit({ rule, values: { ...ruleNamed(rule).defaults, schedule } });
  });
  const [settings, formula, summary] = [h("div"), h("div", { class: "formula" }), h("p", { class: "soft" })];
  const reset = h(
    "button",
    { type: "button", onclick: () => session.edit(session.choices.form) },
    "Back to the defaults",
  );
  let [controls, shownRule, shownLines] = [];

  return {
    element: h(
      "section",
      { class: "card optimizer", "aria-label": "Optimizer" },
      picker,
      settings,
      formula,
      summary,
      reset,
    ),
    render() {
      const { values } = session.form;
      const rule = ruleNamed(session.form.rule);
      picker.disabled = reset.disabled = session.locked;
      if (rule !== shownRule) {
        shownRule = rule;
        picker.value = rule.name;
        setText(summary, rule.summary);
        // On a network the schedule matters as much as η, so it is not folded away.
        const offered = rule.settings.map((one) =>
          one.key === "schedule" ? { ...one, advanced: false } : one,
        );
        controls = settingsForm(offered, (key, value) => session.adjust(key, value));
        settings.replaceChildren(controls.element);
      }
      const lines = [...rule.formula, schedules[values.schedule]].filter(Boolean);
      if (lines.join() !== shownLines) showFormula(formula, lines);
      shownLines = lines.join();
      controls.set(values);
    },
  };
}
