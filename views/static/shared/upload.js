/** A button that uploads a table, and shows what the server read in it. */

import { h, iconButton, load, setText } from "./dom.js";
import { count, formatNumber } from "./numbers.js";
import { browserToken } from "./token.js";

/**
 * @typedef {object} Column
 * @property {string} name
 * @property {"number" | "text"} kind
 * @property {number} missing
 * @property {number} [low]
 * @property {number} [high]
 * @property {number} [distinct]
 * @property {Record<string, number>} [counts] of the first few labels
 * @property {string} [doubt] why it could not be read as numbers
 *
 * @typedef {{id: string, name: string, rows: number, columns: Column[], notes: string[]}} Upload
 */

const MAX_MEGABYTES = 64;
const LIMITS = `CSV, TSV or xlsx, up to ${MAX_MEGABYTES} MB. No one else sees it.`;

load(h("link", { rel: "stylesheet", href: new URL("upload.css", import.meta.url) }));

/** @param {File} file @returns {Promise<Upload & {error?: string}>} */
async function send(file) {
  // A browser would send it all before it listened to the server's refusal.
  if (file.size > MAX_MEGABYTES * 1e6)
    return { error: `The table is too large: the limit is ${MAX_MEGABYTES} MB. Keep a sample of its rows.` };
  const address = new URL(`../../upload?${new URLSearchParams({ name: file.name })}`, import.meta.url);
  try {
    const reply = await fetch(address, {
      method: "POST",
      body: file,
      headers: { "X-Token": browserToken() },
    });
    return await reply.json();
  } catch {
    return { error: "The upload did not reach Errorscape. Check the connection, and try again." };
  }
}

/** @param {Column} column */
function contents({ kind, low, high, distinct, counts, missing, doubt }) {
  if (doubt) return doubt;
  const gaps = missing ? `; ${missing} missing` : "";
  if (kind === "number") return `${formatNumber(low, 5)} to ${formatNumber(high, 5)}${gaps}`;
  const shown = Object.entries(counts).map(([label, rows]) => `${label} (${rows})`);
  return `${shown.join(", ")}${distinct > shown.length ? ` and ${distinct - shown.length} more` : ""}${gaps}`;
}

/** @param {Upload} upload @param {string[]} notes */
function account({ columns }, notes) {
  const row = (/** @type {string} */ tag, /** @type {string[]} */ cells) =>
    h("tr", {}, ...cells.map((text) => h(tag, {}, text)));
  return [
    h("ul", {}, ...notes.map((note) => h("li", {}, note))),
    h(
      "table",
      {},
      row("th", ["Column", "Type", "Values"]),
      ...columns.map((column) => row("td", [column.name, column.kind, contents(column)])),
    ),
  ];
}

/** @param {(upload: Upload) => void} onread called once the server holds the table */
export function uploadPanel(onread) {
  const input = h("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx", hidden: true, onchange: choose });
  const button = h(
    "button",
    { type: "button", title: LIMITS, onclick: () => input.click() },
    "Upload a table",
  );
  const message = h("p", { class: "soft", role: "status" }, LIMITS);
  const [title, details] = [h("strong", { class: "grow" }), h("div")];
  const close = iconButton("close", "Close", () => dialog.close());
  const dialog = h(
    "dialog",
    { "aria-label": "What was read" },
    h("div", { class: "row" }, title, close),
    details,
  );
  const open = h(
    "button",
    { type: "button", hidden: true, onclick: () => dialog.showModal() },
    "What was read",
  );

  /** @param {string} text @param {boolean} [isProblem] */
  function say(text, isProblem = false) {
    setText(message, text);
    message.classList.toggle("problem", isProblem);
  }

  /** @param {Upload} upload @param {string[]} [moreNotes] what its use leaves out besides */
  function show(upload, moreNotes = []) {
    const notes = [...upload.notes, ...moreNotes];
    const size = `${upload.name}: ${count(upload.rows)} rows, ${upload.columns.length} columns`;
    const omissions = notes.filter((note) => note.includes("Left out"));
    say(`${size}. ${omissions.length > 1 ? "Several things were left out." : (omissions[0] ?? "")}`);
    setText(title, size);
    details.replaceChildren(...account(upload, notes));
    open.hidden = false;
  }

  async function choose() {
    const [file] = input.files;
    if (!file) return;
    button.disabled = true;
    say(`Reading ${file.name}…`);
    const reply = await send(file);
    // Otherwise the same file, once corrected, could not be chosen again.
    [input.value, button.disabled] = ["", false];
    if (reply.error) return say(reply.error, true);
    show(reply);
    onread(reply);
  }

  const buttons = h("div", { class: "row" }, button, open);
  return { element: h("div", { class: "upload" }, input, buttons, message, dialog), show };
}
