/** The one comparison that a step asks for, under a caption in place of the explorer's tabs and menus. */

import { COSTS, MEASURES } from "../explorer/chart.js";
import { tabOf, tabsFor } from "../explorer/comparison.js";
import { alone, COARSE } from "../explorer/map-feed.js";
import { mappable } from "../explorer/settings-map.js";
import { h, setText } from "../shared/dom.js";

/** @type {Record<string, (view: Record<string, any>) => string>} */
const CAPTIONS = {
  data: () => "The data and the fit",
  chart: ({ measure, against }) => `${MEASURES[measure]}, ${COSTS[against]}`,
  ranking: ({ against }) => `Ranking ${COSTS[against]}`,
  map: () => "Steps to converge",
  success: () => "Share of seeds that find the global minimum",
};

/** @param {import("../explorer/context.js").Context} context @returns {import("../explorer/context.js").Part} */
export function racePanel(context) {
  const { session } = context;
  const tabs = tabsFor(context);
  const caption = h("b", { class: "panel-caption" });
  const cover = h("p", { class: "cover" }, "Predict first, or press play.");
  const elements = Object.values(tabs).map((tab) => tab.element);
  const element = h(
    "section",
    { class: "comparison", "aria-label": "Comparison" },
    caption,
    cover,
    ...elements,
  );
  /** @type {import("../explorer/comparison.js").Tab | null} */
  let open = null;
  return {
    element,
    render() {
      const [name, { view }] = [tabOf(session), session.scene];
      // The data is part of the question, and the other panels are its answer.
      open = context.isVeiled && name !== "data" ? null : tabs[name];
      [caption.hidden, cover.hidden] = [!open, !!open];
      setText(caption, CAPTIONS[name](view));
      element.dataset.panel = name;
      for (const each of elements) each.hidden = each !== open?.element;
      open?.render();
    },
    animate: () => open?.animate?.(),
  };
}

/** Have the server compile the maps that a step will ask for. @param {import("../explorer/context.js").Context} context @param {import("./shelf.js").Step} step */
export async function warmMaps({ session, background }, { scene }) {
  const { view, optimizers } = scene;
  const request = (/** @type {number} */ run) => ({ scene: alone(scene, run), size: COARSE });
  if (view.mode === "basins") {
    for (const run of [view.selected, view.beside].filter((each) => optimizers[each]))
      await background.ask("basin-map", request(run));
  }
  if (view.panel === "map") {
    const { name, settings } = optimizers[view.selected];
    const { x, y } = mappable(session.rule(name), settings, view);
    await background.ask("settings-map", { ...request(view.selected), x, y });
  }
}
