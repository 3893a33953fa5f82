/** A picture for each racer, with how it stands. */

import { h, setText } from "../shared/dom.js";
import { swatch } from "../shared/markers.js";
import { formatNumber, percent } from "../shared/numbers.js";
import { classColour, classShape, drawPicture } from "./picture.js";

const CLASSES_NAMED = 8;

/** @param {string} title @param {number} place @param {string} colour */
function tile(title, place, colour) {
  const canvas = h("canvas", { role: "img", "aria-label": `What ${title} has learned` });
  const [score, verdict] = [h("p", { class: "score" }), h("p", { class: "verdict" })];
  const heading = h("h3", { class: "row" }, swatch(place, colour), h("span", {}, title));
  const element = h("article", {}, heading, h("div", {}, canvas), score, verdict);
  return { element, canvas, score, verdict };
}

/** @param {Record<string, any>} run @param {string} task */
function scoreText({ loss, held_out }, task) {
  const score =
    task === "classification" ? `${percent(held_out, 0)} right` : `off by ${formatNumber(held_out, 2)}`;
  return `E ${formatNumber(loss.at(-1), 2)}${held_out == null ? "" : ` · held out: ${score}`}`;
}

/** @param {import("./picture.js").Ground} ground @param {import("../shared/theme.js").Theme} theme */
function keyOf({ classes, axes, ranges }, theme) {
  const named = classes.slice(0, CLASSES_NAMED).map((name, label) => {
    const mark = h("span", { class: "swatch", style: `color: ${classColour(theme, label)}` });
    mark.innerHTML = `<svg viewBox="-1.6 -1.6 3.2 3.2"><polygon points="${classShape(label).join(" ")}"/></svg>`;
    return h("span", { class: "row" }, mark, name);
  });
  const more = classes.length - named.length;
  const [across, up] = axes.map(
    (name, i) => `${name}, ${ranges[i].map((end) => formatNumber(end, 2)).join(" to ")}`,
  );
  return [...named, h("span", {}, `${more ? `and ${more} more. ` : ""}Across: ${across}. Up: ${up}.`)];
}

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function tiles(context) {
  const { session } = context;
  const [grid, key] = [h("div", { class: "grid" }), h("p", { class: "key soft" })];
  let [made, shownTiles, shownKey, ground] = [[], "", "", null];

  function render() {
    const { theme } = context;
    const { report, state } = session.work;
    if (session.form.work !== "race") return;
    const titles = session.form.racers.map(({ name }) => session.rule(name).title);
    if (shownTiles !== `${titles}${theme.dark}`) {
      shownTiles = `${titles}${theme.dark}`;
      made = titles.map((title, place) => tile(title, place, theme.runs[place]));
      grid.replaceChildren(...made.map(({ element }) => element));
      grid.style.setProperty("--across", String(Math.ceil(Math.sqrt(made.length))));
    }
    // The last points stay while a race restarts, so that a moving slider does not make them flicker.
    ground = report?.ground ?? (state === "running" ? ground : null);
    const wantedKey = JSON.stringify([ground?.classes, ground?.axes, ground?.ranges, theme.dark]);
    if (wantedKey !== shownKey) key.replaceChildren(...(ground ? keyOf(ground, theme) : []));
    shownKey = wantedKey;

    for (const [place, { canvas, score, verdict }] of made.entries()) {
      const run = report?.runs[place];
      setText(score, run ? scoreText(run, report.task) : "");
      setText(verdict, run ? (run.message ?? `Step ${run.steps.at(-1)}`) : "");
      [verdict.title, verdict.dataset.status] = [run?.message ?? "", run?.status ?? ""];
      canvas.hidden = !ground;
      if (ground) drawPicture(canvas, ground, run?.picture, theme.runs[place], theme);
    }
  }
  return {
    element: h("section", { class: "tiles", "aria-label": "What each has learned" }, grid, key),
    render,
  };
}
