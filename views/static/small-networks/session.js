/** What the controls hold. Every change starts the work again. */

import { SlicedWork } from "../shared/slices.js";

/**
 * @typedef {{name: string, values: Record<string, import("../shared/controls.js").Value>}} Racer
 *
 * @typedef {object} Form
 * @property {"race" | "seeds"} work
 * @property {string} data a built-in data set, or "table"
 * @property {import("../shared/upload.js").Upload | null} upload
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

/** @param {Racer} racer */
const specOf = ({ name, values }) =>
  `${name}:${Object.entries(values)
    .map((pair) => pair.join("="))
    .join(",")}`;

export class Session {
  onchange = () => {};
  /** The racer whose settings are shown. */
  selected = 0;

  /**
   * @param {import("../shared/socket.js").Socket} socket
   * @param {Record<string, any>} choices from server/small_networks.py
   * @param {AbortSignal} signal
   */
  constructor(socket, choices, signal) {
    this.choices = choices;
    this.work = new SlicedWork(socket, () => this.onchange(), signal);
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
    const recipe = { ...shared, model: `mlp:${layers}`, optimizers: racers.map(specOf) };
    if (this.awaitsTable) {
      Object.assign(this.work, { report: null, refusal: "" }).stop();
    } else if (data === "table") {
      this.work.start({ work, seeds, upload: upload.id, recipe: { ...recipe, target, task, ignore } });
    } else this.work.start({ work, seeds, data, recipe });
  }
}
