/** This browser's finished runs, and which of them the page shows. */

import { Refusal } from "../shared/socket.js";
import { browserToken } from "../shared/token.js";

/**
 * @typedef {object} Run as server/network.py describes it
 * @property {string} id
 * @property {number} place which gives it its colour and shape
 * @property {string} title
 * @property {string} about
 * @property {number} weights
 * @property {string[]} peers the other runs whose weights mean the same as this one's
 */

const POLL_MS = { training: 300, idle: 10_000 };

export class Session {
  /** @type {Run[]} */
  runs = [];
  /** How much of the training under way is done, or null if there is none. @type {number | null} */
  training = null;
  /** What to say while the training is in the queue. @type {string | null} */
  waiting = null;
  onchange = () => {};
  /** @type {string | null} */
  #chosen = null;
  #nextPoll = 0;
  #socket;
  #signal;

  /**
   * @param {import("../shared/socket.js").Socket} socket
   * @param {(message: string) => void} tell
   * @param {AbortSignal} signal
   */
  constructor(socket, tell, signal) {
    [this.#socket, this.tell, this.#signal] = [socket, tell, signal];
    signal.addEventListener("abort", () => clearTimeout(this.#nextPoll));
  }

  /** @returns {Run | undefined} */
  get run() {
    return this.runs.find(({ id }) => id === this.#chosen) ?? this.runs.at(-1);
  }

  /** @param {string} id */
  choose(id) {
    this.#chosen = id;
    this.onchange();
  }

  /** Resolves to null if the server refuses, after saying why. @param {string} name @param {object} [body] */
  async ask(name, body = {}) {
    try {
      return await this.#socket.ask(name, { token: browserToken(), ...body });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.tell(error.message);
      return null;
    }
  }

  /** Asking also tells the server that someone is still watching. @param {{train?: boolean}} [wish] */
  async refresh(wish = {}) {
    Object.assign(this, await this.ask("finished runs", wish));
    // A run that finishes later must not take the place of the one on screen.
    this.#chosen = this.run?.id ?? null;
    clearTimeout(this.#nextPoll);
    if (this.#signal.aborted) return;
    this.#nextPoll = setTimeout(() => this.refresh(), POLL_MS[this.training === null ? "idle" : "training"]);
    this.onchange();
  }
}
