/** A race in a lesson: the explorer's own parts, with only the controls that the step names. */

import { keepPainted, raceContext } from "../explorer/context.js";
import { inspectorPanel } from "../explorer/inspector.js";
import { playbackBar } from "../explorer/playback.js";
import { runList } from "../explorer/run-list.js";
import { stage } from "../explorer/stage.js";
import { h, prefersStillness } from "../shared/dom.js";
import { loadPlotly } from "../shared/plot.js";
import { raceControls } from "./race-controls.js";
import { racePanel, warmMaps } from "./race-panel.js";

/** @typedef {import("./shelf.js").Step} Step */

/** @param {import("./main.js").Page} page @param {() => void} onchange @returns {Promise<import("./pictures.js").Picture>} */
export async function racePicture({ root, tell, signal }, onchange) {
  const context = raceContext(root, tell, signal);
  const { session, playback, background } = context;
  session.catalogue = await session.socket.ask("catalogue");

  const [ground, controls] = [stage(context), raceControls(context)];
  const main = [ground, playbackBar(context)];
  const side = [controls, runList(context, { isFixed: true }), racePanel(context), inspectorPanel(context)];
  const column = (name, parts) => h("div", { class: name }, ...parts.map((part) => part.element));
  const element = h("div", { class: "lesson-picture race" }, column("main", main), column("side", side));

  /** Playing, stepping and scrubbing all give the outcome away. */
  const veil = {
    render() {
      context.isVeiled &&= playback.isWaiting;
      element.classList.toggle("veiled", context.isVeiled);
    },
    animate: () => context.isVeiled && !playback.isWaiting && session.onchange(),
  };
  keepPainted(context, root, [veil, ...main, ...side, { render: onchange }]);

  /** Each step's opening picture. @type {WeakMap<Step, any>} */
  const drawn = new WeakMap();
  /** @param {Step} step @param {import("../shared/socket.js").Socket} socket */
  async function draw(step, socket) {
    const { scene } = step;
    const request = { scene, frame: ground.frameFor(step), at: scene.view.step ?? 0 };
    drawn.set(step, await socket.ask("draw", request));
  }

  function release() {
    if (!playback.isWaiting) return;
    if (session.scene.view.step === null && !prefersStillness()) return playback.play();
    playback.skipToEnd();
    session.onchange();
  }

  return {
    element,
    context,
    playback,
    get isVeiled() {
      return context.isVeiled;
    },
    prepare: async (step) => drawn.has(step) || draw(step, session.socket),
    async prefetch(step, isNext) {
      loadPlotly();
      const isNew = !drawn.has(step);
      // The next step is drawn again, in case the screen has changed its shape.
      if (isNew || isNext) await draw(step, background);
      if (isNext) ground.warmUp(drawn.get(step).ground);
      if (isNew) await warmMaps(context, step);
    },
    show(step, { isVeiled, waits }) {
      playback.skipToEnd();
      session.adopt(step, drawn.get(step));
      context.allows = (key) => !context.isVeiled && step.controls.some((control) => control.key === key);
      [context.isVeiled, playback.isWaiting] = [isVeiled, isVeiled || step.scene.view.step === null];
      controls.offer(step.controls);
      session.frame();
      session.onchange();
      if (!isVeiled && !waits) release();
      if (!playback.playing) session.redraw();
    },
    hide: () => playback.skipToEnd(),
    release,
    advance() {
      const wasWaiting = playback.isWaiting;
      release();
      return wasWaiting;
    },
    fullPage: () => ({ href: `./?${session.picture.link}`, name: "in the explorer" }),
    attempt: () => ({ scene: { ...session.picture.scene, view: {} } }),
  };
}
