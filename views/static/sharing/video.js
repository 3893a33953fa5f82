/** Films a sheet with the browser's own encoder, which takes as long as the film lasts. */

import { h } from "../shared/dom.js";
import { timeAt } from "./reel.js";
import { SHEET, Sheet } from "./sheet.js";

// The first is what slide programs play. Firefox can write only the last.
const TYPES = ["video/mp4;codecs=avc1", "video/webm;codecs=vp9", "video/webm"];
const FRAME_MS = 1000 / 30;
const [FIRST_HOLD_MS, LAST_HOLD_MS] = [300, 1200];

/** @param {import("./reel.js").Reel} reel @param {(share: number) => void} onprogress @returns {Promise<Blob>} */
export async function video(reel, onprogress) {
  const mimeType = TYPES.find((type) => globalThis.MediaRecorder?.isTypeSupported(type));
  if (!mimeType)
    throw new Error("This browser cannot write a video. Export the web page, or use another browser.");
  const [sheet, canvas] = [await Sheet.of(reel), h("canvas", SHEET)];
  sheet.show(canvas, 0);
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType, videoBitsPerSecond: 5e6 });
  const pieces = [];
  recorder.ondataavailable = ({ data }) => pieces.push(data);
  const stopped = new Promise((resolve) => recorder.addEventListener("stop", resolve));
  // A hidden tab paints no frames, so the film waits for it.
  const followTab = () => (document.hidden ? recorder.pause() : recorder.resume());
  document.addEventListener("visibilitychange", followTab);

  const racing = Math.min(5000, Math.max(2000, 250 * reel.end));
  const length = FIRST_HOLD_MS + racing + LAST_HOLD_MS;
  recorder.start();
  try {
    for (let [elapsed, last] = [0, performance.now()]; elapsed < length; ) {
      const now = await new Promise(requestAnimationFrame);
      if (now - last < 0.9 * FRAME_MS) continue;
      // On a slow machine the film grows longer rather than skip much of the race.
      [elapsed, last] = [elapsed + Math.min(now - last, 4 * FRAME_MS), now];
      sheet.show(canvas, timeAt(Math.max(0, elapsed - FIRST_HOLD_MS) / racing, reel.end));
      onprogress(elapsed / length);
    }
  } finally {
    document.removeEventListener("visibilitychange", followTab);
    recorder.stop();
  }
  await stopped;
  if (!pieces.some(({ size }) => size))
    throw new Error("The browser's video encoder failed. Export the web page instead.");
  return new Blob(pieces, { type: mimeType.split(";")[0] });
}
