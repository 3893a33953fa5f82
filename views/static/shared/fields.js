/** Inputs with their names above them, each for one key of a session's form. fields.css styles them. */

import { numberBox } from "./controls.js";
import { h, select } from "./dom.js";

/** @typedef {import("./page.js").Part} Part */

/** @param {string} name @param {HTMLElement} input @param {string} help */
export const field = (name, input, help) =>
  h("label", { class: "field", title: help }, h("span", {}, name), input);

/** @param {"input" | "change"} moment when the text is taken @param {(layers: string) => void} onchange */
export function layersField(moment, onchange) {
  const input = h("input", { type: "text", maxlength: 100, autocomplete: "off", placeholder: "none" });
  input.addEventListener(moment, () => onchange(input.value));
  let shown;
  return {
    element: field("Hidden layers", input, "Units in each hidden layer, with commas between"),
    /** Leaves half-typed text alone unless the value really changed. @param {string} layers */
    set(layers) {
      if (layers !== shown && layers !== input.value) input.value = layers;
      shown = layers;
    },
  };
}

/** @param {{form: Record<string, any>, edit: (changes: object) => void}} session */
export const fieldsOf = (session) => ({
  /**
   * @param {string} key @param {string} name @param {string} help @param {Record<string, string>} options
   * @param {(value: string) => object} [changes] for a choice that changes other keys too
   * @returns {Part}
   */
  menu(key, name, help, options, changes = (value) => ({ [key]: value })) {
    const input = select(name, options, (value) => session.edit(changes(value)));
    const render = () =>
      input.value === session.form[key] || Object.assign(input, { value: session.form[key] });
    return { element: field(name, input, help), render };
  },
  /** @param {string} key @param {string} name @param {string} help @param {any} range @returns {Part} */
  number(key, name, help, range) {
    const box = numberBox(name, range, (value) => session.edit({ [key]: value }));
    return { element: field(name, box.element, help), render: () => box.set(session.form[key]) };
  },
});
