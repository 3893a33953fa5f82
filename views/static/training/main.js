/** The MNIST page: builds the screen, and repaints it as the runs go on. */

import { connect, keepRendering, layOut } from "../shared/page.js";
import { themeOf } from "../shared/theme.js";
import { PageLink } from "../sharing/page-link.js";
import { accuracyChart, lossChart } from "./curves.js";
import { detailsPanel } from "./details.js";
import { networkPanel } from "./network-panel.js";
import { optimizerPanel } from "./optimizer-panel.js";
import { runBar } from "./run-bar.js";
import { Session } from "./session.js";

/**
 * @typedef {{session: Session, link: PageLink, theme: import("../shared/theme.js").Theme, signal: AbortSignal}} Context
 * @typedef {import("../shared/page.js").Part} Part
 */

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function start(root, signal) {
  const [{ socket, tell }, link] = [connect(root, signal), new PageLink("mnist", signal)];
  const session = new Session(socket, tell, signal);
  await session.begin(link.read(tell));
  if (signal.aborted) return;

  /** @type {Context} */
  const context = { session, link, signal, theme: themeOf(root) };
  const parts = layOut(root, {
    top: [runBar(context)],
    recipe: [networkPanel(context), optimizerPanel(context)],
    charts: [lossChart(context), accuracyChart(context)],
    bottom: [detailsPanel(context)],
  });
  keepRendering(root, context, () => {
    for (const part of parts) part.render();
    link.write(session.linkFields);
  });
  session.onchange();
}
