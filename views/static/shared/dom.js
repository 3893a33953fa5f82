/** Small helpers for building pages. Strings always become text, never markup. */

/**
 * @param {string} tag
 * @param {Record<string, any>} [attributes] `onclick` and the like are listeners; false and null are left out
 * @param {...(Node | string | null | false | undefined)} children
 * @returns {any}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.filter(Boolean));
  return element;
}

/** Add a script or a stylesheet to the page. @param {HTMLElement} element @returns {Promise<unknown>} */
export const load = (element) =>
  new Promise((resolve) => document.head.appendChild(element).addEventListener("load", resolve));

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * The same text again would cost a layout, and a new node has every `:has()` above it tested again.
 * @param {Node} node @param {string} text
 */
export function setText(node, text) {
  if (node.textContent === text) return;
  if (text && node.childNodes.length === 1 && node.firstChild instanceof Text) node.firstChild.data = text;
  else node.textContent = text;
}

/**
 * Show the lines of a formula, shrunk together if the widest would not fit.
 * @param {HTMLElement} box
 * @param {string[]} lines MathML that the server typeset
 */
export function showFormula(box, lines) {
  box.innerHTML = lines.map((line) => `<div>${line}</div>`).join("");
  const fit = () => {
    box.style.setProperty("--fit", "1");
    const widest = Math.max(1, ...[...box.querySelectorAll("math")].map((line) => line.scrollWidth));
    box.style.setProperty("--fit", String(Math.max(0.72, Math.min(1, (box.clientWidth - 2) / widest))));
  };
  fit();
  if (document.fonts.status === "loading") document.fonts.ready.then(fit);
}

const ICONS = {
  play: "M7 4.5v15l13-7.5z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  stop: "M6 6h12v12H6z",
  next: "M5 5v14l10-7zM16 5h3v14h-3z",
  previous: "M19 5v14L9 12zM5 5h3v14H5z",
  plus: "M10.7 4h2.6v6.7H20v2.6h-6.7V20h-2.6v-6.7H4v-2.6h6.7z",
  minus: "M4 10.7h16v2.6H4z",
  close: "M7 5.2l5 5 5-5L18.8 7l-5 5 5 5-1.8 1.8-5-5-5 5L5.2 17l5-5-5-5z",
  frame: "M4 4h6v2.4H6.4V10H4zM14 4h6v6h-2.4V6.4H14zM4 14h2.4v3.6H10V20H4zM17.6 14H20v6h-6v-2.4h3.6z",
  help: "M7 8.5a5 5 0 1 1 7.6 4.3c-.9.5-1.3.9-1.3 2.2h-2.6c0-2.6 1.1-3.6 2.5-4.4a2.4 2.4 0 1 0-3.6-2.1zM10.5 17h3v3h-3z",
  move: "M12 2l4 4h-3v5h5V8l4 4-4 4v-3h-5v5h3l-4 4-4-4h3v-5H6v3l-4-4 4-4v3h5V6H8z",
};

/** @param {HTMLElement} button @param {keyof ICONS} icon @param {string} label */
export function setIcon(button, icon, label) {
  if (button.title === label) return;
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
  button.title = button.ariaLabel = label;
}

/** @param {keyof ICONS} icon @param {string} label @param {() => void} onclick */
export function iconButton(icon, label, onclick) {
  const button = h("button", { type: "button", class: "icon", onclick });
  setIcon(button, icon, label);
  return button;
}

/**
 * @param {string} label
 * @param {Record<string, string>} options text by value
 * @param {(value: string) => void} onchange
 * @returns {HTMLSelectElement}
 */
export function select(label, options, onchange) {
  const items = Object.entries(options).map(([value, text]) => h("option", { value }, text));
  return h("select", { "aria-label": label, onchange: (event) => onchange(event.target.value) }, ...items);
}

/**
 * A row of buttons, of which one is pressed.
 * @param {string} label
 * @param {Record<string, string>} options text by value
 * @param {(value: string) => void} onchange
 */
export function segments(label, options, onchange) {
  const buttons = Object.entries(options).map(([value, text]) =>
    h("button", { type: "button", value, onclick: () => onchange(value) }, text),
  );
  return {
    element: h("div", { class: "segments", role: "group", "aria-label": label }, ...buttons),
    /** @param {string} value */
    set(value) {
      for (const button of buttons) button.ariaPressed = String(button.value === value);
    },
  };
}

/** A message that floats over the page until it is cleared or dismissed. */
export function notice() {
  const text = h("span");
  const show = (/** @type {string} */ message) => {
    setText(text, message);
    element.hidden = !message;
  };
  const dismiss = iconButton("close", "Dismiss", () => show(""));
  const element = h("div", { class: "notice", role: "alert", hidden: true }, text, dismiss);
  return { element, show };
}
