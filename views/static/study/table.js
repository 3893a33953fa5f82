/** Our figures beside the published ones. Each row is also the key to its curve. */

import { h, segments, setText } from "../shared/dom.js";
import { swatch } from "../shared/markers.js";
import { count } from "../shared/numbers.js";

const MEASURES = { loss: "Training loss", accuracy: "Test accuracy", seconds: "Seconds" };
const COLUMNS = Object.keys(MEASURES).flatMap((measure) => [
  [measure, "here"],
  [measure, "published"],
]);

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function table(context) {
  const { session } = context;
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      ...["Method", "Batch"].map((name) => h("th", { rowspan: 2, scope: "col" }, name)),
      ...Object.entries(MEASURES).map(([measure, name]) =>
        h("th", { colspan: 2, scope: "colgroup", class: measure }, name),
      ),
    ),
    h("tr", {}, ...COLUMNS.map(([measure, whose]) => h("th", { scope: "col", class: measure }, whose))),
  );
  const body = h("tbody");
  const remarks = h("p", { class: "soft remarks" });
  const picker = segments("Measure", MEASURES, showMeasure);
  const element = h("section", { class: "figures" }, picker.element, h("table", {}, head, body), remarks);
  let built = "";
  showMeasure("accuracy");

  /** @param {string} measure the only one that a narrow screen shows */
  function showMeasure(measure) {
    picker.set(measure);
    element.dataset.measure = measure;
  }

  /** @param {Record<string, any>} row @param {number} index */
  function buildRow({ key, title, batch, optimizer, is_ours }, index) {
    const { runs } = context.theme;
    const box = h("input", {
      type: "checkbox",
      checked: session.drawn.has(key),
      onchange: () => session.toggle(key),
    });
    box.ariaLabel = `Draw ${title} at batch ${batch}`;
    const name = h(
      "label",
      { class: "row", title: optimizer },
      box,
      swatch(index, runs[index % runs.length]),
      title,
    );
    return h(
      "tr",
      {
        class: is_ours && "ours",
        onpointerenter: () => session.set({ pointed: key }),
        onpointerleave: () => session.set({ pointed: null }),
      },
      h("th", { scope: "row" }, name),
      h("td", {}, count(batch)),
      ...COLUMNS.map((column) => h("td", { class: column.join(" ") })),
    );
  }

  return {
    element,
    render() {
      const { rows } = session.shown;
      // Rebuilding at every poll would take the keyboard's focus and swallow clicks.
      const wanted = JSON.stringify([rows.map(({ optimizer }) => optimizer), context.theme.dark]);
      if (wanted !== built) body.replaceChildren(...rows.map(buildRow));
      built = wanted;
      for (const [index, { cells, reaches, share }] of rows.entries()) {
        const line = body.rows[index];
        for (const [at, text] of cells.entries()) setText(line.cells[at + 2], text);
        line.dataset.reaches = reaches ?? "";
        line.style.setProperty("--share", `${100 * (share ?? 0)}%`);
      }
      const pointed = rows.find(({ key }) => key === session.pointed);
      setText(remarks, pointed ? pointed.optimizer : session.shown.remarks.join(" "));
    },
  };
}
