/** The playhead, and the bar that moves it. */

import { h, iconButton, select, setIcon, setText } from "../shared/dom.js";

const SPEEDS = [1, 3, 10, 30, 100, 300, 1000];

export class Playback {
  /** Steps a second, or 0 to start slowly and speed up, which shows short and long runs alike. */
  speed = 0;
  /** Held before the first step, until it is played or moved. */
  isWaiting = false;
  onmove = () => {};
  /** @type {number | null} */
  #playhead = null;
  #frame = 0;
  #session;

  /** @param {Pick<import("./session.js").Session, "picture" | "scene" | "look">} session @param {AbortSignal} signal */
  constructor(session, signal) {
    this.#session = session;
    signal.addEventListener("abort", () => this.#halt());
  }

  get playing() {
    return this.#playhead !== null;
  }

  /** Whether it rests on a step before the end. */
  get isPaused() {
    return !this.playing && !this.isWaiting && this.time < this.end;
  }

  get end() {
    const { runs } = this.#session.picture;
    // Of many starts, others can take longer than the best one.
    const swarms = runs.flatMap((run) => run.flocks ?? []).filter((flock) => flock.kind === "paths");
    const longest = swarms.map(
      ({ points, per_frame, stride }) => (points.length / (2 * per_frame) - 1) * stride,
    );
    return Math.max(...runs.map((run) => run.steps), ...longest);
  }

  /** Steps shown so far. It has a fraction while playing. */
  get time() {
    return Math.min(
      this.#playhead ?? this.#session.scene.view.step ?? (this.isWaiting ? 0 : this.end),
      this.end,
    );
  }

  /** @param {number} [until] a step to pause on */
  play(until = Number.POSITIVE_INFINITY) {
    this.#halt();
    this.#playhead = this.time < this.end ? this.time : 0;
    this.#session.look({ step: null });
    let last = performance.now();
    const tick = () => {
      const now = performance.now();
      this.#playhead +=
        (Math.min(now - last, 100) / 1000) * (this.speed || Math.max(4, 0.8 * this.#playhead));
      last = now;
      if (this.#playhead >= until) return this.seek(until);
      if (this.#playhead < this.end) this.#frame = requestAnimationFrame(tick);
      else this.#halt();
      this.onmove();
    };
    tick();
  }

  /** Pause on a step. @param {number} step */
  seek(step) {
    this.#halt();
    this.#session.look({ step: step >= this.end ? null : Math.max(0, Math.floor(step)) });
    this.onmove();
  }

  toggle() {
    if (this.playing) this.seek(this.time);
    else this.play();
  }

  back() {
    this.seek(Math.ceil(this.time) - 1);
  }

  forward() {
    this.seek(this.time < this.end ? this.time + 1 : 0);
  }

  /** Someone who moves a slider wants to see whole paths, unless they paused on a step. */
  skipToEnd() {
    this.#halt();
  }

  #halt() {
    cancelAnimationFrame(this.#frame);
    [this.#playhead, this.isWaiting] = [null, false];
  }
}

/** The keys that move a playhead. @param {() => Playback | undefined} playback the one on screen */
export const playbackKeys = (playback) => ({
  play: ["Play or pause", () => playback()?.toggle()],
  forward: ["One step of the picture forward", () => playback()?.forward()],
  back: ["One step of the picture back", () => playback()?.back()],
  first: ["To the picture's first step", () => playback()?.seek(0)],
  last: ["To its end", () => playback()?.seek(Number.POSITIVE_INFINITY)],
});

/** @param {{playback: Playback}} context @param {string} [word] for a step @returns {Required<import("./context.js").Part>} */
export function playbackBar({ playback }, word = "step") {
  const toggle = iconButton("play", "Play", () => playback.toggle());
  toggle.classList.add("primary");
  const back = iconButton("previous", "Step back", () => playback.back());
  const forward = iconButton("next", "Step forward", () => playback.forward());
  const scrub = h("input", { type: "range", min: 0, step: 1, class: "grow", "aria-label": "Step shown" });
  scrub.addEventListener("input", () => playback.seek(scrub.valueAsNumber));
  const counter = h("span", { class: "counter" });
  const speeds = { 0: "auto", ...Object.fromEntries(SPEEDS.map((speed) => [speed, `${speed}/s`])) };
  const speed = select("Playback speed", speeds, (value) =>
    Object.assign(playback, { speed: Number(value) }),
  );
  speed.title = "Playback speed in steps a second";
  return {
    element: h("div", { class: "row playback" }, toggle, back, forward, scrub, counter, speed),
    render() {
      scrub.max = playback.end;
    },
    animate() {
      setIcon(toggle, ...(playback.playing ? ["pause", "Pause"] : ["play", "Play"]));
      scrub.value = Math.floor(playback.time);
      setText(counter, `${word} ${Math.floor(playback.time)}`);
    },
  };
}
