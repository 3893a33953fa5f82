/** A preview of the sheet, and a button for each kind of file. */

import { h, segments, setText } from "../shared/dom.js";
import { download, stemOf } from "./handing.js";
import { filmOf, stillOf } from "./reel.js";
import { SHEET, Sheet } from "./sheet.js";
import { SvgContext } from "./svg-context.js";
import { video } from "./video.js";
import { webPage } from "./web-page.js";

/**
 * @typedef {object} Job
 * @property {import("./share.js").Explorer} explorer
 * @property {boolean} isDark
 * @property {(share: number) => void} onprogress throws once the export is no longer wanted
 */

const ENDINGS = { "image/svg+xml": "svg" };
const LARGE = { width: 2 * SHEET.width, height: 2 * SHEET.height };

/** @param {Job} job */
async function still({ explorer, isDark }) {
  const reel = await stillOf(explorer, isDark);
  return { reel, sheet: await Sheet.of(reel), time: reel.grounds[0].step };
}

/** @type {Record<string, {about: string, make: (job: Job) => Promise<Blob>}>} */
const FORMATS = {
  PNG: {
    about: "A picture for a slide",
    async make(job) {
      const [{ sheet, time }, canvas] = [await still(job), h("canvas", LARGE)];
      sheet.show(canvas, time);
      return new Promise((resolve) => canvas.toBlob(resolve));
    },
  },
  SVG: {
    about: "Sharp at any size, for a report",
    async make(job) {
      const { reel, sheet, time } = await still(job);
      const context = new SvgContext(SHEET, reel.captions.title);
      sheet.paint(context, time);
      return new Blob([String(context)], { type: "image/svg+xml" });
    },
  },
  Video: {
    about: "The race from start to end",
    async make({ explorer, isDark, onprogress }) {
      const reel = await filmOf(explorer, isDark, (share) => onprogress(0.2 * share));
      const done = reel.deforms ? 0.2 : 0;
      return video(reel, (share) => onprogress(done + (1 - done) * share));
    },
  },
  "Web page": {
    about: "One file that plays offline",
    make: async ({ explorer, isDark, onprogress }) => webPage(await filmOf(explorer, isDark, onprogress)),
  },
  CSV: {
    about: "Every point of every path",
    async make({ explorer: { background, session } }) {
      const { text } = await background.ask("scene csv", { scene: session.picture.scene });
      return new Blob([text], { type: "text/csv" });
    },
  },
};

/** @param {import("./dialog.js").Tools} tools @returns {import("./dialog.js").Tab} */
export function exportTab({ explorer, say }) {
  const preview = h("canvas", { ...SHEET, role: "img", "aria-label": "Preview of the picture" });
  const progress = h("progress", { class: "grow", "aria-label": "Export" });
  const cancel = h("button", { type: "button", onclick: () => exporting.abort() }, "Cancel");
  const standing = h("div", { class: "row", hidden: true }, progress, cancel);
  const remark = h("p", { class: "soft" });
  /** @type {AbortController | null} */
  let exporting = null;
  /** @type {boolean | undefined} */
  let chosenDark;
  const job = () => ({ explorer: explorer(), isDark: chosenDark ?? explorer().theme.dark });

  async function showPreview() {
    const { view, optimizers } = explorer().session.picture.scene;
    const hasTwoMaps = view.mode === "basins" && optimizers[view.beside];
    setText(remark, hasTwoMaps ? "Of the two basin maps, the selected run's is exported." : "");
    grounds.set(job().isDark ? "dark" : "light");
    preview.ariaBusy = "true";
    const { sheet, time } = await still(job());
    sheet.show(preview, time);
    preview.ariaBusy = null;
  }

  /** @param {string} name @param {HTMLButtonElement} button */
  async function make(name, button) {
    if (exporting) return;
    exporting = new AbortController();
    const [{ signal }, stem] = [exporting, stemOf(explorer())];
    function onprogress(value) {
      signal.throwIfAborted();
      progress.value = value;
    }
    progress.removeAttribute("value");
    [standing.hidden, button.ariaBusy] = [false, "true"];
    say(name === "Video" ? "Filming. Keep this tab in view." : "Working…");
    try {
      const blob = await FORMATS[name].make({ ...job(), onprogress });
      signal.throwIfAborted();
      const file = `${stem}.${ENDINGS[blob.type] ?? blob.type.split("/")[1]}`;
      download(blob, file);
      say(`Saved ${file}.`);
    } catch (error) {
      say(signal.aborted ? "" : error.message, true);
    }
    if (document.activeElement === cancel) button.focus();
    [standing.hidden, button.ariaBusy, exporting] = [true, null, null];
  }

  const grounds = segments("Background", { light: "Light", dark: "Dark" }, (ground) => {
    chosenDark = ground === "dark";
    showPreview().catch((error) => say(error.message, true));
  });
  const buttons = Object.entries(FORMATS).map(([name, { about }]) => {
    const onclick = () => make(name, button);
    const button = h(
      "button",
      { type: "button", class: "choice", onclick },
      h("b", {}, name),
      h("span", {}, about),
    );
    return button;
  });
  const side = h("div", { class: "aside" }, ...buttons);
  const options = h("div", { class: "row" }, grounds.element, remark, standing);
  return {
    element: h("section", { class: "export-tab" }, h("div", { class: "aside" }, preview, options), side),
    show(signal) {
      signal.addEventListener("abort", () => exporting?.abort());
      return showPreview();
    },
  };
}
