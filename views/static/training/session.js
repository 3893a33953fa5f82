/** This browser's training run: what the server last said of it, and the requests that change it. */

import { newestWins, Refusal } from "../shared/socket.js";

/**
 * @typedef {object} Form what the controls hold
 * @property {string} layers
 * @property {string} activation
 * @property {string} rule
 * @property {Record<string, import("../shared/controls.js").Value>} values the rule's settings
 * @property {number} batch
 * @property {number} epochs
 * @property {number} seed
 *
 * @typedef {Record<string, any>} Run the report that server/training.py writes
 */

const POLL_MS = { running: 125, paused: 1000 };
const TOKEN_KEY = "errorscape training token";

const randomToken = () => crypto.getRandomValues(new Uint32Array(4)).join("-").padStart(16, "0");
const visitToken = randomToken();

/** The secret that makes a run this browser's. It is never in a link, since links go to a whole hall. */
function browserToken() {
  try {
    localStorage[TOKEN_KEY] ??= visitToken;
    return localStorage[TOKEN_KEY];
  } catch {
    // The browser forbids storage, so the run lasts until a reload.
    return visitToken;
  }
}

/** @param {Form} form */
function recipeOf({ layers, rule, values, ...rest }) {
  const settings = Object.entries(values).map(([key, value]) => `${key}=${value}`);
  return { model: `mlp:${layers}`, optimizer: `${rule}:${settings.join(",")}`, ...rest };
}

export class Session {
  /** @type {Run | null} */
  run = null;
  /** @type {Form} */
  form;
  /** The size of the form's recipe, or why it cannot run. @type {Record<string, any>} */
  plan = {};
  starting = false;
  onchange = () => {};
  #token = browserToken();
  #nextPoll = 0;
  #socket;
  #tell;
  #signal;

  /**
   * @param {import("../shared/socket.js").Socket} socket
   * @param {(message: string) => void} tell
   * @param {AbortSignal} signal
   */
  constructor(socket, tell, signal) {
    [this.#socket, this.#tell, this.#signal] = [socket, tell, signal];
    signal.addEventListener("abort", () => clearTimeout(this.#nextPoll));
  }

  /** Whether a run is under way, even if paused. */
  get live() {
    return this.run?.state in POLL_MS;
  }

  /** Whether the network and the rule are fixed for now. */
  get locked() {
    return this.live || this.starting;
  }

  async begin() {
    this.choices = await this.#socket.ask("training choices");
    this.form = this.choices.form;
    await this.act("watch");
    this.form = this.run?.form ?? this.form;
    await this.#check();
  }

  /** @param {Partial<Form>} changes */
  edit(changes) {
    this.form = { ...this.form, ...changes };
    this.#check();
    this.onchange();
  }

  /** Change one of the rule's settings, in the live run too. @param {string} key @param {any} value */
  adjust(key, value) {
    this.form = { ...this.form, values: { ...this.form.values, [key]: value } };
    if (this.live) this.#steer();
    this.onchange();
  }

  async start() {
    this.starting = true;
    this.#tell("");
    this.onchange();
    await this.act("start", { recipe: recipeOf(this.form) });
    this.starting = false;
    // A slider may have moved while the run was being compiled.
    if (this.live) this.#steer();
    this.onchange();
  }

  /** @param {"watch" | "start" | "pause" | "resume" | "stop" | "steer"} action @param {object} [details] */
  async act(action, details = {}) {
    const sent = performance.now();
    try {
      const { run } = await this.#socket.ask("training", { token: this.#token, action, ...details });
      if (this.live && !run) this.#tell("The server no longer has this run. Press Start for a new one.");
      this.run = run;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#tell(error.message);
    }
    clearTimeout(this.#nextPoll);
    if (this.#signal.aborted) return;
    // Polling also tells the server that someone is still watching.
    const wait = POLL_MS[this.run?.state] - (performance.now() - sent);
    if (this.live) this.#nextPoll = setTimeout(() => this.act("watch"), wait);
    this.onchange();
  }

  #steer = newestWins(() => this.act("steer", { values: this.form.values }));

  #check = newestWins(async () => {
    const asking = this.#socket.ask("training plan", recipeOf(this.form));
    this.plan = await asking.catch((refusal) => ({ problem: refusal.message }));
    this.onchange();
  });
}
