/** Presentation mode, and the keys that a lecturer or a clicker presses. Each page says what the keys do. */

import { h, iconButton, setText } from "./dom.js";

/** @typedef {[description: string, act: (number: number) => unknown]} Action */

// Some clickers send the page keys and some the arrows, so the two do the same.
const KEYS = {
  onward: { shown: ["→", "Page Down"], keys: ["ArrowRight", "PageDown"] },
  backward: { shown: ["←", "Page Up"], keys: ["ArrowLeft", "PageUp"] },
  play: { shown: ["Space"], keys: [" "] },
  forward: { shown: ["."], keys: ["."] },
  back: { shown: [","], keys: [","] },
  first: { shown: ["Home"], keys: ["Home"] },
  last: { shown: ["End"], keys: ["End"] },
  number: { shown: ["1–9"], keys: [..."123456789"] },
  letter: { shown: ["A–F"], keys: [..."ABCDEF"] },
  reset: { shown: ["R"], keys: ["R"] },
  text: { shown: ["T"], keys: ["T"] },
  present: { shown: ["P"], keys: ["P"] },
  leave: { shown: ["Esc"], keys: ["Escape"] },
  help: { shown: ["?"], keys: ["?"] },
};
const SCROLLING_KEYS = ["PageDown", "PageUp", " ", "Home", "End"];

/** Whether the focused element has its own use for a key. @param {HTMLElement} target @param {string} key */
function isTakenBy(target, key) {
  if (["PageDown", "PageUp", "Escape"].includes(key)) return target.matches("textarea");
  if (target.matches("input[type=text], textarea, select")) return true;
  if (target.matches("input[type=range]")) return /^(Arrow|Home|End)/.test(key);
  return key === " " && target.matches("button, summary, input");
}

/** @param {Partial<Record<keyof KEYS, Action>>} actions */
function keyList(actions) {
  const rows = Object.entries(KEYS)
    .filter(([name]) => actions[name])
    .map(([name, { shown }]) =>
      h(
        "tr",
        {},
        h("th", { scope: "row" }, ...shown.map((key) => h("kbd", {}, key))),
        h("td", {}, actions[name][0]),
      ),
    );
  const close = iconButton("close", "Close", () => dialog.close());
  const heading = h("div", { class: "row" }, h("h2", { class: "grow" }, "Keys"), close);
  const dialog = h("dialog", { class: "keys", "aria-label": "Keys", closedby: "any" });
  dialog.append(heading, h("table", {}, h("tbody", {}, ...rows)));
  return dialog;
}

/**
 * @param {HTMLElement} root gets the class "presenting"
 * @param {AbortSignal} signal
 * @param {Partial<Record<keyof KEYS, Action>>} own the page's actions; `number` and `letter` are given the key's index from 0
 * @param {() => boolean} [isActive] whether there is anything to present
 */
export function presenter(root, signal, own, isActive = () => true) {
  const isOn = () => root.classList.contains("presenting");
  const toggle = h("button", { type: "button", onclick: () => set(!isOn()) }, "Present");

  /** @param {boolean} on */
  function set(on) {
    if (on === isOn()) return;
    root.classList.toggle("presenting", on);
    setText(toggle, on ? "Stop presenting" : "Present");
    // Where the browser refuses the whole screen, the picture still fills the window.
    if (on) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    dispatchEvent(new Event("resize"));
  }

  const actions = {
    ...own,
    present: ["Start or stop presenting", () => set(!isOn())],
    leave: ["Stop presenting", () => set(false)],
    help: ["Show this list", () => root.appendChild(list).showModal()],
  };
  const list = keyList(actions);

  /** @param {KeyboardEvent} event */
  function press(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || !isActive()) return;
    if (target.closest("[role=menu], [role=dialog]") || root.querySelector("dialog[open]")) return;
    if (isTakenBy(target, key)) return;
    if (SCROLLING_KEYS.includes(key) && root.offsetHeight > innerHeight) return;
    const pressed = key.length === 1 ? key.toUpperCase() : key;
    const name = Object.keys(actions).find((each) => KEYS[each].keys.includes(pressed));
    if (!name) return;
    event.preventDefault();
    // Streamlit has keys of its own, such as R to run the page again.
    event.stopPropagation();
    actions[name][1](KEYS[name].keys.indexOf(pressed));
  }
  document.body.addEventListener("keydown", press, { signal });
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || set(false), { signal });
  // A slider or a button that the mouse has used would otherwise keep the clicker's keys.
  root.addEventListener("click", ({ detail }) => {
    const used = document.activeElement;
    if (detail && isOn() && !used.matches("input[type=text], select, dialog *")) used.blur();
  });
  signal.addEventListener("abort", () => set(false));

  const help = iconButton("help", "Keys", actions.help[1]);
  return { buttons: h("span", { class: "row presenter" }, help, toggle), isOn, stop: () => set(false) };
}
