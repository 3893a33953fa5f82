/** The MNIST page: builds the screen, and repaints it as the runs go on. */

import { h, notice } from "../shared/dom.js";
import { Socket } from "../shared/socket.js";
import { onThemeChange, themeOf } from "../shared/theme.js";
import { accuracyChart, lossChart } from "./curves.js";
import { detailsPanel } from "./details.js";
import { networkPanel } from "./network-panel.js";
import { optimizerPanel } from "./optimizer-panel.js";
import { runBar } from "./run-bar.js";
import { Session } from "./session.js";

/**
 * @typedef {{session: Session, theme: import("../shared/theme.js").Theme, signal: AbortSignal}} Context
 * @typedef {{element: HTMLElement, render: () => void}} Part
 */

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function start(root, signal) {
  const { element: messageBox, show: tell } = notice();
  root.append(messageBox);
  const session = new Session(new Socket(signal, tell), tell, signal);
  await session.begin();
  if (signal.aborted) return;

  /** @type {Context} */
  const context = { session, signal, theme: themeOf(root) };
  const regions = {
    top: [runBar(context)],
    recipe: [networkPanel(context), optimizerPanel(context)],
    charts: [lossChart(context), accuracyChart(context)],
    bottom: [detailsPanel(context)],
  };
  for (const [name, parts] of Object.entries(regions)) {
    root.append(h("div", { class: name }, ...parts.map(({ element }) => element)));
  }

  session.onchange = () => {
    for (const part of Object.values(regions).flat()) part.render();
  };
  function restyle() {
    context.theme = themeOf(root);
    session.onchange();
  }
  onThemeChange(root, restyle);
  addEventListener("resize", restyle, { signal });
  session.onchange();
}
