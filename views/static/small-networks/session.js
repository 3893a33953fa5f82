/** What the controls hold. Every change starts the work again. */

import { noted } from "../shared/notes.js";
import { SlicedWork } from "../shared/slices.js";
import { browserToken } from "../shared/token.js";

/**
 * @typedef {{name: string, values: Record<string, import("../shared/controls.js").Value>}} Racer
 *
 * @typedef {import("../shared/upload.js").Upload} Upload
 *
 * @typedef {object} Form
 * @property {"race" | "seeds"} work
 * @property {string} data a built-in data set, or "table"
 * @property {Upload | null} upload
 * @property {string} target
 * @property {string} task
 * @property {string[]} ignore
 * @property {string} layers
 * @property {string} activation
 * @property {string} loss
 * @property {string} scaling
 * @property {number} steps
 * @property {number} goal
 * @property {number} box
 * @property {number} seed
 * @property {number} seeds
 * @property {Racer[]} racers
 */

const LAST_UPLOAD = "small-networks.upload";

/** @param {string} task */
export const withTask = (task) => ({ task, ...(task === "regression" && { loss: "squared" }) });

/** @param {import("../shared/upload.js").Column} column */
export const aimedAt = ({ name, kind }) => ({
  target: name,
  ...withTask(kind === "text" ? "classification" : "regression"),
});

export class Session {
  onchange = () => {};
  /** The racer whose settings are shown. */
  selected = 0;
  #socket;

  /**
   * @param {import("../shared/socket.js").Socket} socket
   * @param {Record<string, any>} choices from server/small_networks.py
   * @param {AbortSignal} signal
   */
  constructor(socket, choices, signal) {
    [this.choices, this.#socket] = [choices, socket];
    this.work = new SlicedWork(socket, "start fitting", () => this.onchange(), signal);
    const { data, activation, loss, scaling, box, seed, optimizers } = choices.opening;
    /** @type {Form} */
    this.form = {
      ...this.suggestionsFor(data),
      ...{ activation, loss, scaling, box, seed },
      work: "race",
      upload: null,
      seeds: 20,
      racers: optimizers.map((name) => this.racer(name)),
    };
  }

  /** Take up a link's settings, and the table that this tab last uploaded. @param {Record<string, any> | null} linked */
  async restore(linked) {
    if (linked) {
      this.form = { ...this.form, ...this.suggestionsFor(linked.form.data), ...linked.form };
      this.selected = linked.selected;
    }
    const wanted = { token: browserToken(), upload: noted(LAST_UPLOAD) };
    // The server keeps a table only for a while. Without it, the page asks for the file again.
    const upload = wanted.upload && (await this.#socket.ask("recall table", wanted).catch(() => null));
    if (upload) Object.assign(this.form, this.#choicesFor(upload));
  }

  /** @param {Upload} upload */
  use(upload) {
    noted(LAST_UPLOAD, upload.id);
    this.edit(this.#choicesFor(upload));
  }

  /** The columns that were chosen before, as in a link, stay chosen if the table has them. @param {Upload} upload */
  #choicesFor(upload) {
    const { target, task, ignore = [] } = this.form;
    const named = (/** @type {string} */ wanted) => upload.columns.find(({ name }) => name === wanted);
    if (!named(target)) return { upload, ignore: [], ...aimedAt(upload.columns.at(-1)) };
    return { upload, ignore: ignore.filter(named), ...(!task && aimedAt(named(target))) };
  }

  /** The settings. An upload is this browser's, so a link names only the columns. */
  get linkFields() {
    const { data, layers, activation, loss, scaling, steps, goal, box, seed, work, seeds } = this.form;
    const { target, task, ignore } = this.form;
    return {
      data,
      model: `mlp:${layers.split(/[\s,]+/).filter(Boolean)}`,
      ...{ activation, loss, scaling, steps, goal, box, seed },
      ...(work === "seeds" && { work, seeds }),
      ...(data === "table" && { target, task, ignore }),
      optimizer: this.#specs,
      selected: this.selected || null,
    };
  }

  /** Each racer as `--optimizer` takes it: with η, and whatever else is not its default. */
  get #specs() {
    return this.form.racers.map(({ name, values }) => {
      const { defaults } = this.rule(name);
      const moved = Object.entries(values).filter(([key, value]) => key === "eta" || value !== defaults[key]);
      return moved.length ? `${name}:${moved.map((pair) => pair.join("="))}` : name;
    });
  }

  get awaitsTable() {
    return this.form.data === "table" && !this.form.upload;
  }

  /** @param {string} name */
  rule(name) {
    return this.choices.rules.find((rule) => rule.name === name);
  }

  /** @param {string} name @returns {Racer} */
  racer(name) {
    return { name, values: this.rule(name).defaults };
  }

  /** @param {string} data */
  suggestionsFor(data) {
    const { layers, steps, goal } = this.choices.data[data];
    return { data, layers, steps, goal };
  }

  /** @param {Partial<Form>} changes */
  edit(changes) {
    this.form = { ...this.form, ...changes };
    this.run();
  }

  run() {
    const { work, data, upload, seeds, target, task, ignore, layers, racers, ...shared } = this.form;
    const recipe = { ...shared, model: `mlp:${layers}`, optimizers: this.#specs };
    if (this.awaitsTable) {
      Object.assign(this.work, { report: null, refusal: "" }).stop();
    } else if (data === "table") {
      this.work.start({ work, seeds, upload: upload.id, recipe: { ...recipe, target, task, ignore } });
    } else this.work.start({ work, seeds, data, recipe });
  }
}
