/** Controls for the settings that server/describe.py describes. */

import { h, select, setText } from "./dom.js";
import { formatNumber } from "./numbers.js";

/**
 * @typedef {object} Setting
 * @property {string} key
 * @property {string} name
 * @property {string} [symbol]
 * @property {string} [help]
 * @property {"number" | "whole" | "switch" | "choice"} kind
 * @property {number} [low]
 * @property {number} [high]
 * @property {[number, number] | null} [slider] where it is narrower than what may be typed
 * @property {boolean} [log]
 * @property {string[]} [choices]
 * @property {[string, Value[]] | null} [only_with]
 * @property {boolean} [advanced]
 *
 * @typedef {number | string | boolean} Value
 * @typedef {{element: HTMLElement, set: (value: any) => void, mark?: (value: number | null, text: string) => void}} Control
 */

/** @param {Setting} setting */
export const labelOf = (setting) => `${setting.symbol ?? ""} ${setting.name}`.trim();

/** @param {Setting} setting */
const caption = (setting) =>
  h("span", { class: "caption" }, setting.symbol && h("var", {}, setting.symbol), setting.name);

/** A decimal comma is fine, but 1,000 could be either one or a thousand. @param {string} text @param {boolean} whole */
function readNumber(text, whole) {
  const plain = text.replace(/\s/g, "").replaceAll("−", "-");
  if (/^-?[1-9]\d{0,2}(,\d{3})+$/.test(plain)) return whole ? Number(plain.replaceAll(",", "")) : Number.NaN;
  return plain ? Number(plain.replace(",", ".")) : Number.NaN;
}

/**
 * A box for typing a number, which says what it wants when it gets something else.
 * @param {string} label
 * @param {{low: number, high: number, kind?: string}} range
 * @param {(value: number) => void} onchange
 */
export function numberBox(label, { low, high, kind }, onchange) {
  const whole = kind === "whole";
  const box = h("input", { type: "text", class: "number", "aria-label": label, autocomplete: "off" });
  box.addEventListener("input", () => box.setCustomValidity(""));
  box.addEventListener("change", () => {
    const value = readNumber(box.value, whole);
    if (value >= low && value <= high && (!whole || Number.isInteger(value))) return onchange(value);
    const wanted = whole ? "a whole number" : "a number";
    box.setCustomValidity(`Type ${wanted} from ${formatNumber(low, 7)} to ${formatNumber(high, 7)}.`);
    box.reportValidity();
  });
  let shown;
  return {
    element: box,
    /** Leaves half-typed text alone unless the value really changed. @param {number} value */
    set(value) {
      if (value === shown) return;
      shown = value;
      box.value = formatNumber(value, 7);
      box.setCustomValidity("");
    },
  };
}

/** @param {Setting} setting @param {(value: number) => void} oninput @returns {Control} */
function slider(setting, oninput) {
  const whole = setting.kind === "whole";
  const [toTrack, fromTrack] = setting.log ? [Math.log10, (at) => 10 ** at] : [Number, Number];
  let [min, max] = (setting.slider ?? [setting.low, setting.high]).map((end) => toTrack(end));
  const fine = 10 ** Math.floor(Math.log10((max - min) / 150));
  const step = setting.log ? 0.01 : whole ? 1 : fine;
  const label = labelOf(setting);
  const range = h("input", { type: "range", min, max, step, "aria-label": label });
  const box = numberBox(`${label}, typed`, setting, (value) => change(value));
  const limit = h("span", { class: "limit", hidden: true }, h("span"));

  /** @param {number} value */
  function show(value) {
    box.set(value);
    range.ariaValueText = formatNumber(value, 7);
    // A badly scaled surface can need a value far outside the usual range, which then moves to hold it.
    if (setting.log && !whole && Math.abs(toTrack(value) - (min + max) / 2) > (max - min) / 2 + 0.01) {
      const half = (max - min) / 2;
      [min, max] = [-half, half].map((reach) => Math.round(toTrack(value)) + reach);
      Object.assign(range, { min, max });
    }
    // Leave the thumb where the hand or the key put it, if that already stands for this value.
    if (valueAtThumb() !== value) range.value = toTrack(value);
  }
  function valueAtThumb() {
    const value = Math.min(setting.high, Math.max(setting.low, fromTrack(range.valueAsNumber)));
    return whole ? Math.round(value) : Number(value.toPrecision(setting.log ? 3 : 12));
  }
  /** @param {number} value */
  function change(value) {
    show(value);
    oninput(value);
  }
  range.addEventListener("input", () => change(valueAtThumb()));

  const track = h("span", { class: "track" }, range, limit);
  return {
    element: h("div", { class: "control slider", title: setting.help }, caption(setting), track, box.element),
    set: show,
    mark(value, text) {
      const share = (toTrack(value) - min) / (max - min);
      limit.hidden = value == null || !(share >= 0 && share <= 1);
      limit.style.setProperty("--at", String(share));
      setText(limit.firstChild, text);
    },
  };
}

/** @param {Setting} setting @param {(value: any) => void} oninput @returns {Control} */
export function control(setting, oninput) {
  const row = (/** @type {HTMLElement} */ input) =>
    h("label", { class: "control", title: setting.help }, caption(setting), input);
  if (setting.kind === "choice") {
    const menu = select(labelOf(setting), Object.fromEntries(setting.choices.map((c) => [c, c])), oninput);
    return { element: row(menu), set: (value) => Object.assign(menu, { value }) };
  }
  if (setting.kind === "switch") {
    const box = h("input", { type: "checkbox", onchange: () => oninput(box.checked) });
    return { element: row(box), set: (checked) => Object.assign(box, { checked }) };
  }
  return slider(setting, oninput);
}

/**
 * A control for each setting. Advanced ones are folded away, and those with no effect are hidden.
 * @param {Setting[]} settings
 * @param {(key: string, value: Value) => void} oninput
 * @param {string} [moreText]
 */
export function settingsForm(settings, oninput, moreText = "More settings") {
  const controls = Object.fromEntries(
    settings.map((setting) => [setting.key, control(setting, (value) => oninput(setting.key, value))]),
  );
  const elements = (/** @type {boolean} */ advanced) =>
    settings.filter((setting) => !!setting.advanced === advanced).map(({ key }) => controls[key].element);
  const more = h("details", {}, h("summary", {}, moreText), ...elements(true));
  return {
    element: h("div", { class: "settings" }, ...elements(false), elements(true).length > 0 && more),
    controls,
    /** @param {Record<string, Value>} values */
    set(values) {
      for (const { key, only_with } of settings) {
        controls[key].set(values[key]);
        controls[key].element.hidden = !!only_with && !only_with[1].includes(values[only_with[0]]);
      }
    },
  };
}

/**
 * A menu of rules, grouped by family.
 * @param {string} label
 * @param {{name: string, title: string, family: string}[]} rules
 * @param {(name: string) => void} onchange
 */
export function rulePicker(label, rules, onchange) {
  const menu = select(label, {}, onchange);
  for (const family of new Set(rules.map((rule) => rule.family))) {
    const members = rules.filter((rule) => rule.family === family);
    const options = members.map(({ name, title }) => h("option", { value: name }, title));
    menu.append(h("optgroup", { label: family }, ...options));
  }
  return menu;
}

/**
 * A menu of rules that acts as a button: it shows its label again after each choice.
 * @param {string} label
 * @param {Parameters<typeof rulePicker>[1]} rules
 * @param {(name: string) => void} onpick
 */
export function ruleAdder(label, rules, onpick) {
  const menu = rulePicker(label, rules, (name) => {
    menu.value = "";
    onpick(name);
  });
  menu.prepend(h("option", { value: "", hidden: true }, `${label}…`));
  return Object.assign(menu, { value: "" });
}
