/** The explorer: builds the screen, and opens the address's scene on it. */

import { h, notice, prefersStillness } from "../shared/dom.js";
import { presenter } from "../shared/presenting.js";
import { shareButton } from "../sharing/share.js";
import { linkKeeper, openingLink } from "./address.js";
import { comparisonPanel } from "./comparison.js";
import { keepPainted, raceContext } from "./context.js";
import { inspectorPanel } from "./inspector.js";
import { optimizerPanel } from "./optimizer-panel.js";
import { playbackBar, playbackKeys } from "./playback.js";
import { runList } from "./run-list.js";
import { stage } from "./stage.js";
import { surfacePanel } from "./surface-panel.js";

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function start(root, signal) {
  const messages = notice();
  root.append(messages.element);
  const context = raceContext(root, messages.show, signal);
  const { session, playback } = context;
  const link = openingLink();
  await session.begin(link);
  if (signal.aborted) return;

  const goOn = () => (playback.isPaused ? playback.forward() : playback.toggle());
  const presenting = presenter(root, signal, {
    onward: ["Play, then pause, then take one step", goOn],
    backward: ["One step back", () => playback.back()],
    ...playbackKeys(() => playback),
    number: ["Choose that run", (run) => session.scene.optimizers[run] && session.look({ selected: run })],
  });
  const columns = {
    centre: [
      stage(context, shareButton({ signal, explorer: context }), presenting.buttons),
      playbackBar(context),
    ],
    left: [surfacePanel(context), optimizerPanel(context)],
    right: [runList(context), comparisonPanel(context), inspectorPanel(context)],
  };
  for (const [name, parts] of Object.entries(columns)) {
    root.append(h("div", { class: `column ${name}` }, ...parts.map((part) => part.element)));
  }
  const keep = linkKeeper();
  root.classList.add("blank");
  keepPainted(context, root, [
    ...Object.values(columns).flat(),
    { render: () => keep(session.picture.link) },
    { render: () => root.classList.remove("blank") },
  ]);

  await session.redraw();
  if (!link && !prefersStillness()) playback.play();
}
