/** The place for a step's picture. Each kind of picture is built at its first use, and then kept. */

import { h } from "../shared/dom.js";
import { networkPicture } from "./network-picture.js";
import { racePicture } from "./race-picture.js";
import { costsPicture, studyPicture } from "./result-pictures.js";

/**
 * @typedef {import("./shelf.js").Step} Step
 *
 * @typedef {object} Opening
 * @property {boolean} isVeiled whether the outcome is kept back until it is released or played
 * @property {boolean} waits for a press before it plays, as a lecturer wants
 *
 * @typedef {object} Picture
 * @property {HTMLElement} element
 * @property {boolean} isVeiled
 * @property {(step: Step) => Promise<void>} [prepare] fetches what `show` needs
 * @property {(step: Step, isNext: boolean) => Promise<void>} [prefetch] the same, without holding up a slider
 * @property {(step: Step, opening: Opening) => void} show
 * @property {() => void} [hide]
 * @property {() => void} release shows the outcome
 * @property {() => boolean} advance does what a clicker's press should, and says whether there was anything
 * @property {() => {href: string, name: string} | null} fullPage
 * @property {() => object} [attempt] what a challenge is checked on
 * @property {import("../explorer/playback.js").Playback} [playback]
 * @property {import("../explorer/context.js").Context} [context]
 */

const KINDS = {
  race: racePicture,
  network: networkPicture,
  "speed-memory": costsPicture,
  study: studyPicture,
};

/** @param {import("./main.js").Page} page @param {() => void} onchange follows each change of the picture on screen */
export function pictureFrame(page, onchange) {
  const element = h("div", { class: "frame" });
  /** @type {Record<string, Promise<Picture>>} */
  const building = {};
  /** @type {Record<string, Picture>} */
  const built = {};

  /** @param {Step} step */
  async function pictureFor({ picture: kind }) {
    building[kind] ??= KINDS[kind](page, () => frame.picture === built[kind] && onchange());
    if (!built[kind]) {
      built[kind] = await building[kind];
      built[kind].element.hidden = frame.picture !== built[kind];
      element.append(built[kind].element);
    }
    return built[kind];
  }

  const frame = {
    element,
    /** @type {Picture | undefined} */
    picture: undefined,
    /** @param {Step} step */
    prepare: async (step) => (await pictureFor(step)).prepare?.(step),
    /** The server compiles a method at its first use, which is best done now. @param {Step[]} steps @param {() => boolean} isStillWanted */
    async prefetch(steps, isStillWanted) {
      for (const step of steps) {
        const picture = await pictureFor(step);
        if (isStillWanted()) await picture.prefetch?.(step, step === steps[0]);
      }
    },
    /** @param {Step} step @param {Opening} opening */
    show(step, opening) {
      if (frame.picture !== built[step.picture]) frame.leave();
      frame.picture = built[step.picture];
      frame.picture.element.hidden = false;
      frame.picture.show(step, opening);
    },
    leave() {
      if (!frame.picture) return;
      frame.picture.hide?.();
      frame.picture.element.hidden = true;
      frame.picture = undefined;
    },
  };
  return frame;
}
