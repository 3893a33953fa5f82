/** This browser's training runs: what the server last said of them, and the requests that change them. */

import { newestWins, Refusal } from "../shared/socket.js";
import { browserToken } from "../shared/token.js";
import { recipeOf, spell } from "./recipe.js";

/**
 * @typedef {import("./recipe.js").Form} Form
 * @typedef {import("./recipe.js").Racer} Racer
 * @typedef {Record<string, any>} Run the report that server/training_reports.py writes
 */

const POLL_MS = { running: 125, paused: 1000 };
const RACE_DELAY_MS = 45; // several curves cost more to draw, and the browser may share the server's cores

/** Whether a run is under way, even if paused. @param {Run | undefined} run */
export const isLive = (run) => run?.state in POLL_MS;

export class Session {
  /** Finished ones included, the oldest first. @type {Run[]} */
  runs = [];
  /** @type {Form} */
  form;
  /** The optimizers of the next race, or of the one under way. @type {Racer[]} */
  racers = [];
  /** The place of the racer whose settings are in view. */
  selected = 0;
  /** @type {"results" | "compare" | "layers" | "finder"} */
  view = "results";
  /** What the curves are drawn against. @type {"steps" | "images" | "seconds"} */
  across = "steps";
  /** The size of the form's network and each racer's refusal, or why none can run. @type {Record<string, any>} */
  plan = {};
  starting = false;
  onchange = () => {};
  #shownId = "";
  /** The runs that the racers last became. @type {string[]} */
  #racerIds = [];
  #token = browserToken();
  #nextPoll = 0;
  #signal;

  /**
   * @param {import("../shared/socket.js").Socket} socket
   * @param {(message: string) => void} tell
   * @param {AbortSignal} signal
   */
  constructor(socket, tell, signal) {
    [this.socket, this.tell, this.#signal] = [socket, tell, signal];
    signal.addEventListener("abort", () => clearTimeout(this.#nextPoll));
  }

  get live() {
    return this.runs.some(isLive);
  }

  /** Whether the network and the rules are fixed for now. */
  get locked() {
    return this.live || this.starting;
  }

  /** The run whose figures and pictures are in view. @returns {Run | undefined} */
  get run() {
    return this.#withId(this.#shownId) ?? this.runs.at(-1);
  }

  /** Why the race cannot start, if it cannot. @returns {string | undefined} */
  get problem() {
    return this.plan.problem ?? this.plan.refusals?.find(Boolean);
  }

  /** @param {string} name */
  rule = (name) => this.choices.rules.find((rule) => rule.name === name);

  /** A racer's run, while their race lasts. @param {number} place */
  runOf(place) {
    return this.live ? this.#withId(this.#racerIds[place]) : undefined;
  }

  /** The race as the server takes it. @param {Racer[]} [racers] */
  order(racers = this.racers) {
    return {
      recipe: recipeOf(this.form),
      optimizers: racers.map((racer) => spell(racer, this.form, this.rule)),
    };
  }

  /** The settings and the view. The runs are this browser's, and stay out of a link. */
  get linkFields() {
    const [{ recipe, optimizers }, { view, across, selected }] = [this.order(), this];
    return {
      ...recipe,
      model: recipe.model
        .trim()
        .replace(/[\s,]+/g, ",")
        .replace(":,", ":"),
      optimizer: optimizers,
      view: view === "results" ? null : view,
      across: across === "steps" ? null : across,
      selected: selected || null,
    };
  }

  /** @param {Promise<Record<string, any> | null>} reading the link's settings */
  async begin(reading) {
    this.choices = await this.socket.ask("training choices");
    [this.form, this.racers] = [this.choices.form, [this.choices.racer]];
    await this.act("watch");
    const race = this.#followRace(this.runs.find(isLive) ?? this.runs.at(-1));
    if (race.length) {
      const onBatches = race.find(({ racer }) => !racer.some(({ rule }) => this.rule(rule).whole_set));
      const { batch } = onBatches?.form ?? this.form;
      [this.form, this.racers] = [{ ...race[0].form, batch }, race.map(({ racer }) => racer)];
    }
    const linked = await reading;
    if (linked) this.#takeUp(linked);
    await this.#check();
  }

  /** A race under way keeps its own settings. @param {Record<string, any>} linked */
  #takeUp(linked) {
    const { form, racers } = this;
    // A run on the whole set does not remember the form's batch size.
    const essence = () => JSON.stringify(this.order(), (key, value) => (key === "batch" ? null : value));
    const before = essence();
    Object.assign(this, linked);
    if (!this.live || essence() === before) return;
    Object.assign(this, { form, racers, selected: 0 });
    if (location.search)
      this.tell("A race of yours is under way, and keeps its settings. Stop it, and open the link again.");
  }

  /** @param {Partial<Form>} changes @param {Racer[]} [racers] @param {number} [selected] */
  edit(changes, racers = this.racers, selected = this.selected) {
    Object.assign(this, { form: { ...this.form, ...changes }, racers, selected });
    if (this.live) this.#steer();
    else this.#check();
    this.onchange();
  }

  /** Change a phase of the selected racer, in its live run too. @param {number} place @param {object} changes */
  editPhase(place, changes) {
    const racer = this.racers[this.selected];
    this.edit({}, this.racers.with(this.selected, racer.with(place, { ...racer[place], ...changes })));
  }

  /** @param {number} place */
  select(place) {
    this.selected = place;
    this.show(this.runOf(place)?.id ?? this.#shownId);
  }

  /** @param {string} id */
  show(id) {
    this.#shownId = id;
    if (this.live && this.#racerIds.includes(id)) this.selected = this.#racerIds.indexOf(id);
    this.onchange();
  }

  /** @param {Partial<Pick<Session, "view" | "across">>} choice */
  look(choice) {
    Object.assign(this, choice);
    this.onchange();
  }

  async start() {
    const before = this.runs.at(-1)?.id;
    this.starting = true;
    this.tell("");
    this.onchange();
    await this.act("start", this.order());
    this.starting = false;
    if (this.runs.at(-1)?.id !== before) this.#followRace(this.runs.at(-1));
    // A slider may have moved while the runs were being compiled.
    if (this.live) this.#steer();
    this.onchange();
  }

  /** @param {string} action one of those in server/training.py @param {object} [details] */
  async act(action, details = {}) {
    const sent = performance.now();
    const ended = new Map(this.runs.filter((run) => !isLive(run)).map((run) => [run.id, run]));
    try {
      const { runs } = await this.ask(action, { known: [...ended.keys()], ...details });
      if (this.live && !runs.length && action !== "stop")
        this.tell("The server no longer has this run. Press Start for a new one.");
      this.runs = runs.map((run) => ended.get(run.id) ?? run);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.tell(error.message);
    }
    clearTimeout(this.#nextPoll);
    if (this.#signal.aborted) return;
    // Polling also tells the server that someone is still watching.
    const first = this.runs.find(isLive);
    const pace =
      POLL_MS[first?.place_in_queue ? "paused" : first?.state] + (this.runs.length > 1 ? RACE_DELAY_MS : 0);
    const wait = pace - (performance.now() - sent);
    if (this.live) this.#nextPoll = setTimeout(() => this.act("watch"), wait);
    this.onchange();
  }

  /** @param {string} action @param {object} details */
  ask(action, details) {
    return this.socket.ask("training", { token: this.#token, action, ...details });
  }

  /** @param {string} id */
  #withId(id) {
    return this.runs.find((run) => run.id === id);
  }

  /** Turn the page to the race that this run is in. @param {Run | undefined} member @returns {Run[]} its runs */
  #followRace(member) {
    const race = this.runs.filter((run) => run.race === member.race);
    this.#racerIds = race.map(({ id }) => id);
    this.#shownId = this.#racerIds[this.selected];
    if (this.view !== "layers") this.view = this.runs.length > 1 ? "compare" : "results";
    // A step on the whole set is not comparable with a step on a batch.
    if (this.across === "steps" && race.some(({ form }) => form.batch !== member.form.batch))
      this.across = "seconds";
    return race;
  }

  #steer = newestWins(async () => {
    for (const [place, racer] of this.racers.entries()) {
      const [run, phases] = [this.runOf(place), racer.map(({ values }) => values)];
      const moved = JSON.stringify(phases) !== JSON.stringify(run?.racer.map(({ values }) => values));
      if (isLive(run) && moved) await this.act("steer", { run: run.id, phases });
    }
  });

  #check = newestWins(async () => {
    const asking = this.socket.ask("training plan", this.order());
    this.plan = await asking.catch((refusal) => ({ problem: refusal.message }));
    this.onchange();
  });
}
