/** The page Small networks: builds the screen, and repaints it as the race goes on. */

import { h, notice } from "../shared/dom.js";
import { Socket } from "../shared/socket.js";
import { onThemeChange, themeOf } from "../shared/theme.js";
import { lossChart } from "./loss-chart.js";
import { racersPanel } from "./racers.js";
import { recipeBar } from "./recipe-bar.js";
import { runBar } from "./run-bar.js";
import { seedsTable } from "./seeds.js";
import { Session } from "./session.js";
import { tablePanel } from "./table-panel.js";
import { tiles } from "./tiles.js";

/**
 * @typedef {{session: Session, theme: import("../shared/theme.js").Theme, signal: AbortSignal}} Context
 * @typedef {{element: HTMLElement, render: () => void}} Part
 */

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function start(root, signal) {
  const { element: messageBox, show: tell } = notice();
  const socket = new Socket(signal, tell);
  root.append(messageBox);
  const session = new Session(socket, await socket.ask("small-network choices"), signal);
  if (signal.aborted) return;

  /** @type {Context} */
  const context = { session, signal, theme: themeOf(root) };
  const regions = {
    recipe: [recipeBar(context)],
    side: [tablePanel(context), racersPanel(context)],
    bar: [runBar(context)],
    results: [tiles(context), lossChart(context), seedsTable(context)],
  };
  for (const [name, parts] of Object.entries(regions)) {
    root.append(h("div", { class: name }, ...parts.map(({ element }) => element)));
  }

  session.onchange = () => {
    root.dataset.work = session.form.work;
    for (const part of Object.values(regions).flat()) part.render();
  };
  function restyle() {
    context.theme = themeOf(root);
    session.onchange();
  }
  onThemeChange(root, restyle);
  addEventListener("resize", restyle, { signal });
  session.run();
}
