/** The data and the network, which all the racers share. */

import { h } from "../shared/dom.js";
import { fieldsOf, layersField } from "../shared/fields.js";

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function recipeBar({ session }) {
  const { choices } = session;
  const { menu, number } = fieldsOf(session);
  const layers = layersField("change", (text) => session.edit({ layers: text }));
  const titles = Object.fromEntries(Object.entries(choices.data).map(([name, { title }]) => [name, title]));
  const whole = (/** @type {number} */ low, /** @type {number} */ high) => ({ kind: "whole", low, high });

  const parts = [
    menu("data", "Data", "What the network learns", titles, (data) => ({
      ...session.suggestionsFor(data),
      ...(data === "curve" && { loss: "squared" }),
    })),
    { element: layers.element, render: () => layers.set(session.form.layers) },
    menu("activation", "Activation", "What a hidden unit does to the sum of its inputs", choices.activations),
    menu("loss", "Loss", "The error E that every racer lowers", choices.losses),
    menu("scaling", "Inputs", "How the inputs are scaled, by the training rows alone", choices.scalings),
    number("steps", "Steps", "The most that a run may take; each is an epoch", whole(1, choices.most.steps)),
    number("goal", "Target E", "A run ends when E is this low; 0 for never", { low: 0, high: 1000 }),
    number("box", "Weight box", "Global methods search each weight within ± this", { low: 0.01, high: 1000 }),
    number("seed", "Seed", "Decides the first weights and a table's held-out rows", whole(0, 1e9)),
  ];
  return {
    element: h(
      "section",
      { class: "card", "aria-label": "Data and network" },
      ...parts.map((part) => part.element),
    ),
    render() {
      for (const part of parts) part.render();
    },
  };
}
