/** What runs in an exported web page: the sheet, with the explorer's own playback bar. */

import { Playback, playbackBar } from "../explorer/playback.js";
import { h, prefersStillness } from "../shared/dom.js";
import { swatch } from "../shared/markers.js";
import { unpack } from "./packing.js";
import { SHEET, Sheet } from "./sheet.js";

/** @param {HTMLElement} root @param {string} packed */
export async function play(root, packed) {
  const reel = await unpack(packed);
  const { captions, runs, theme } = reel;
  const sheet = await Sheet.of(reel);
  const scene = { view: { step: reel.view.step } };
  const session = { picture: { runs }, scene, look: (view) => Object.assign(scene.view, view) };
  const playback = new Playback(session, new AbortController().signal);
  const bar = playbackBar({ playback });

  const canvas = h("canvas", {
    ...SHEET,
    role: "img",
    "aria-label": `${captions.title}: the paths of the runs`,
  });
  // The legend again as text, for small screens and screen readers.
  const legend = captions.runs.map(([title, settings], run) =>
    h("li", {}, swatch(run, theme.runs[run]), " ", h("b", {}, title), ` ${settings}: ${runs[run].message}`),
  );
  root.replaceChildren(h("div", { class: "sheet" }, canvas), bar.element, h("ul", {}, ...legend));

  playback.onmove = () => {
    sheet.show(canvas, playback.time);
    bar.animate();
  };
  function fit() {
    const scale = Math.max(0.5, (canvas.clientWidth * devicePixelRatio) / SHEET.width);
    Object.assign(canvas, { width: scale * SHEET.width, height: scale * SHEET.height });
    playback.onmove();
  }
  addEventListener("resize", fit);
  bar.render();
  fit();
  if (scene.view.step == null && !prefersStillness()) playback.play();
}
