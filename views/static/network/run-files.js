/** Buttons that take a run out of the app as a file, and bring one back. See server/run_files.py. */

import { h } from "../shared/dom.js";
import { browserToken } from "../shared/token.js";
import { download } from "../sharing/handing.js";

const MAX_MEGABYTES = 220;

/**
 * The token goes in a header, so that no address leads to a run.
 * @param {string} route @param {File} [body]
 * @returns {Promise<Response>} rejects with a message for the user
 */
async function post(route, body) {
  const request = { method: "POST", body, headers: { "X-Token": browserToken() } };
  const reply = await fetch(new URL(`../../${route}`, import.meta.url), request).catch(() => {
    throw new Error("Errorscape did not answer. Check the connection, and try again.");
  });
  if (!reply.ok) throw new Error((await reply.json()).error);
  return reply;
}

/** @param {string} route @param {string | null} run */
async function fetchFile(route, run) {
  const reply = await post(run === null ? route : `${route}?${new URLSearchParams({ run })}`);
  const [, name] = reply.headers.get("Content-Disposition").match(/filename="(.*)"/);
  download(await reply.blob(), name);
}

/** @param {File} file @returns {Promise<string>} the opened run's id */
async function upload(file) {
  // A browser would send it all before it listened to the server's refusal.
  if (file.size > MAX_MEGABYTES * 1e6)
    throw new Error(`This file is too large: the limit is ${MAX_MEGABYTES} MB. Open it in Python.`);
  return (await (await post("open-run", file)).json()).run;
}

/**
 * @param {object} options
 * @param {(message: string) => void} options.tell shows a problem, and clears it when given ""
 * @param {(run: string) => void} options.onopen called once the server holds an opened run
 */
export function runFiles({ tell, onopen }) {
  /** @type {string | null} */
  let chosen = null;

  /** @param {HTMLButtonElement} button @param {() => Promise<void>} work */
  async function busyWith(button, work) {
    if (button.ariaBusy) return;
    tell("");
    button.ariaBusy = "true";
    await work().catch((error) => tell(error.message));
    button.ariaBusy = null;
  }
  /** @param {string} text @param {string} title @param {() => void} onclick */
  const button = (text, title, onclick) => h("button", { type: "button", title, onclick }, text);

  const curves = button("Curves as CSV", "Every finished run's loss and validation accuracy", () =>
    busyWith(curves, () => fetchFile("curves", null)),
  );
  const save = button("Save run", "This run's settings, curves and weights, as one file", () =>
    busyWith(save, () => fetchFile("save-run", chosen)),
  );
  const open = button("Open run", "A file that Save run wrote", () => input.click());
  const input = h("input", { type: "file", accept: ".run", hidden: true, "aria-label": "Saved run" });
  input.addEventListener("change", async () => {
    const [file] = input.files;
    if (file) await busyWith(open, async () => onopen(await upload(file)));
    // Otherwise the same file could not be chosen again.
    input.value = "";
  });

  /** @param {string | null} run the finished run that Save writes, or null if there is none */
  function set(run) {
    chosen = run;
    curves.disabled = save.disabled = run === null;
  }
  set(null);
  return { element: h("div", { class: "row run-files" }, curves, save, open, input), set };
}
