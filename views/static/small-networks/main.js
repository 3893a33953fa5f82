/** The page Small networks: builds the screen, and repaints it as the race goes on. */

import { connect, keepRendering, layOut } from "../shared/page.js";
import { themeOf } from "../shared/theme.js";
import { PageLink } from "../sharing/page-link.js";
import { lossChart } from "./loss-chart.js";
import { racersPanel } from "./racers.js";
import { recipeBar } from "./recipe-bar.js";
import { runBar } from "./run-bar.js";
import { seedsTable } from "./seeds.js";
import { Session } from "./session.js";
import { tablePanel } from "./table-panel.js";
import { tiles } from "./tiles.js";

/**
 * @typedef {{session: Session, link: PageLink, theme: import("../shared/theme.js").Theme, signal: AbortSignal}} Context
 * @typedef {import("../shared/page.js").Part} Part
 */

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function start(root, signal) {
  const [{ socket, tell }, link] = [connect(root, signal), new PageLink("small-networks", signal)];
  const [choices, linked] = await Promise.all([socket.ask("small-network choices"), link.read(tell)]);
  const session = new Session(socket, choices, signal);
  await session.restore(linked);
  if (signal.aborted) return;

  /** @type {Context} */
  const context = { session, link, signal, theme: themeOf(root) };
  const parts = layOut(root, {
    recipe: [recipeBar(context)],
    side: [tablePanel(context), racersPanel(context)],
    bar: [runBar(context)],
    results: [tiles(context), lossChart(context), seedsTable(context)],
  });
  keepRendering(root, context, () => {
    root.dataset.work = session.form.work;
    for (const part of parts) part.render();
    link.write(session.linkFields);
  });
  session.run();
}
