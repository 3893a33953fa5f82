/** The legend above the picture: what its colours and marks mean. */

import { h, setText } from "../shared/dom.js";
import { formatNumber } from "../shared/numbers.js";
import { groundRamp } from "../shared/theme.js";
import { basinKey } from "./basins.js";
import { FLOCK_SIGNS } from "./flocks.js";
import { keyEntry } from "./map-feed.js";

/** @param {Float64Array} levels */
function rangeText(levels) {
  const [low, high] = [levels[0], levels.at(-1)];
  const digits = Math.min(8, 2 + Math.max(0, Math.floor(Math.log10(Math.abs(high) / (high - low)))));
  return `${formatNumber(Math.abs(low) < 1e-3 * (high - low) ? 0 : low, digits)} to ${formatNumber(high, digits)}`;
}

/** @param {import("./context.js").Context} context @returns {Required<import("./context.js").Part>} */
export function stageKey(context) {
  const { session, playback } = context;
  const [element, gauge] = [h("div", { class: "key" }), h("b", { class: "gauge" })];
  let shown = "";
  return {
    element,
    render() {
      const { theme } = context;
      const { ground, picture } = session;
      const { mode, selected } = picture.scene.view;
      const minima = [
        ground.minima.some((minimum) => minimum.is_global) && "★ global",
        ground.minima.some((minimum) => !minimum.is_global) && "○ local",
      ].filter(Boolean);
      const heights = `${ground.title}: ${rangeText(ground.levels)}`;
      const flocks = (picture.runs[selected].flocks ?? [])
        .filter(({ label }) => label)
        .map(({ kind, label }) => `${FLOCK_SIGNS[kind]} ${label}`);
      const box =
        mode !== "3d" &&
        !!picture.data &&
        h("span", { class: "row" }, h("span", { class: "chip box" }), "U(±1/√d) starts");
      const wanted = [mode, !!box, minima, heights, flocks, selected, theme.ink].join();
      if (wanted === shown) return;
      shown = wanted;
      const inColour = { style: `color: ${theme.runs[selected]}` };
      gauge.style.color = theme.runs[selected];
      element.replaceChildren(
        h("span", {}, minima.length > 0 && `${minima.join("  ")} minimum`),
        box || "",
        ...(mode === "basins"
          ? basinKey(theme)
          : [
              keyEntry(groundRamp(theme), heights),
              ...flocks.map((text) => h("span", inColour, text)),
              gauge,
            ]),
      );
    },
    animate() {
      const { runs, scene } = session.picture;
      const [symbol, values] = runs[scene.view.selected].gauge ?? [];
      const value = values?.[Math.min(Math.floor(playback.time), values.length - 1)];
      setText(gauge, Number.isFinite(value) ? `${symbol} = ${formatNumber(value)}` : "");
    },
  };
}
