/** The scene, and the server's picture of it. */

import { newestWins, Refusal, Socket } from "../shared/socket.js";
import { browserToken } from "../shared/token.js";

/**
 * @typedef {{name: string, settings: Record<string, import("../shared/controls.js").Value>}} Choice
 * @typedef {[number, number, number, number]} Frame x0, x1, y0, y1
 *
 * @typedef {object} Scene as in experiments/scene.py
 * @property {Choice | null} surface
 * @property {string | null} formula
 * @property {string[]} residuals
 * @property {Frame | null} domain
 * @property {number[][] | null} points
 * @property {string | null} table an upload's id
 * @property {string | null} input
 * @property {string | null} target
 * @property {[number, number]} start
 * @property {Choice[]} optimizers
 * @property {number | null} steps
 * @property {number | null} budget
 * @property {number} seed
 * @property {Record<string, any>} view
 *
 * @typedef {object} Run
 * @property {string} status
 * @property {string} message
 * @property {number} steps
 * @property {number} evaluations
 * @property {Float64Array} path x and y in turn
 * @property {Float64Array} loss
 * @property {Float64Array} measured what the chart shows
 * @property {Float64Array | null} spent evaluations up to each point
 * @property {boolean} is_global whether it ended in a global minimum
 * @property {boolean} [is_fenced] whether it must stay in the domain
 * @property {import("./flocks.js").Flock[]} [flocks]
 * @property {[string, Float64Array] | null} [gauge] a symbol, and its value at each step
 */

/** A step beyond any run, so that a race whose length changes need not be asked for twice. */
export const THE_END = 1e9;

/** What identifies the ground. @param {Scene} scene */
export const surfaceOf = ({ surface, formula, residuals, domain, table, input, target }) => ({
  surface,
  formula,
  residuals,
  domain,
  table,
  input,
  target,
});

/** Any scene may name an upload, so each request says whose uploads to look in. */
export class SignedSocket extends Socket {
  /** @param {string} ask @param {object} [body] */
  ask(ask, body = {}) {
    return super.ask(ask, { ...body, browser: browserToken() });
  }
}

export class Session {
  /** @type {Scene} */
  scene;
  /** The rules, surfaces and limits on offer. @type {any} */
  catalogue;
  /** The description of the scene's surface. @type {any} */
  surface;
  /** The latest reply to "draw", with the scene that it shows. @type {{runs: Run[], scene: Scene} & Record<string, any>} */
  picture;
  /** The latest contours or mesh. @type {any} */
  ground;
  /** The part of the plane on screen. The stage supplies this. @type {() => Frame} */
  frame;
  onchange = () => {};

  #waitFor;
  #signal;
  #groundStep = THE_END;

  /**
   * @param {import("../shared/socket.js").Socket} socket
   * @param {(message: string) => void} tell shows a message, or clears it
   * @param {<T>(work: Promise<T>) => Promise<T>} waitFor shows a sign if the work takes long
   * @param {AbortSignal} signal
   */
  constructor(socket, tell, waitFor, signal) {
    this.socket = socket;
    this.tell = tell;
    this.#waitFor = waitFor;
    this.#signal = signal;
  }

  /** Open a link's scene, or the first one if it has none. @param {string} link */
  async begin(link) {
    const opened = this.socket.ask("open", { link }).catch((refusal) => {
      this.tell(refusal.message);
      return this.socket.ask("open");
    });
    this.catalogue = await this.socket.ask("catalogue");
    Object.assign(this, await opened);
  }

  /** Give every run its best settings on this surface. @param {import("../shared/socket.js").Socket} background */
  async tune(background) {
    const race = () => JSON.stringify({ ...this.scene, view: null });
    const before = race();
    try {
      const { scene } = await background.ask("tune", { scene: this.scene });
      if (race() === before) await this.open({ ...scene, view: this.scene.view });
      else this.tell("The race changed while it was being tuned. Press Tune again.");
    } catch (refusal) {
      this.tell(refusal.message);
    }
  }

  /** @param {string} name */
  rule = (name) => this.catalogue.rules.find((rule) => rule.name === name);

  get selected() {
    return this.scene.optimizers[this.scene.view.selected];
  }

  /** Take a scene whose picture was fetched ahead. @param {{scene: Scene, surface: any}} opened @param {any} reply to "draw" */
  adopt({ scene, surface }, reply) {
    Object.assign(this, structuredClone({ scene, surface }));
    [this.picture, this.ground] = [{ ...reply, scene }, reply.ground];
  }

  /** Change the scene in a way that is sure to be valid, as a slider does. @param {(scene: Scene) => void} change */
  edit(change) {
    change(this.scene);
    return this.redraw();
  }

  /** @param {Record<string, any>} view */
  look(view) {
    return this.edit((scene) => Object.assign(scene.view, view));
  }

  /**
   * Have the server check and complete a scene. If it refuses, the present scene stays.
   * @param {Partial<Scene>} scene
   * @param {{previous?: Scene, onrefusal?: (refusal: Refusal) => void}} [options]
   * @returns {Promise<boolean>} whether it was taken
   */
  open(scene, { previous, onrefusal = (refusal) => this.tell(refusal.message) } = {}) {
    const take = async (/** @type {object} */ opened) => {
      Object.assign(this, opened);
      this.tell("");
      await this.redraw();
      return true;
    };
    const refuse = (/** @type {Refusal} */ refusal) => {
      onrefusal(refusal);
      return false;
    };
    return this.#waitFor(this.socket.ask("open", { scene, previous }).then(take, refuse));
  }

  /** Some methods deform the surface as they go, and a fit follows its run. @param {number} step */
  showGroundAt(step) {
    if (step === this.#groundStep || !this.picture.deforms) return;
    this.#groundStep = step;
    this.redraw();
  }

  redraw = newestWins(async () => {
    const [scene, surface, frame] = [structuredClone(this.scene), this.surface, this.frame()];
    try {
      const request = { scene, frame, at: this.#groundStep, held: this.ground?.key };
      const reply = await this.#waitFor(this.socket.ask("draw", request));
      // Another scene was opened meanwhile, and its picture is next.
      if (surface !== this.surface || this.#signal.aborted) return;
      this.picture = { ...reply, scene };
      this.ground = reply.ground ?? this.ground;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return this.tell(error.message);
    }
    this.onchange();
  });
}
