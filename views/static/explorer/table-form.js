/** A dialog that makes a surface from two columns of the user's table. */

import { h, iconButton, select, setText } from "../shared/dom.js";
import { browserToken } from "../shared/token.js";
import { uploadPanel } from "../shared/upload.js";

const MODELS = { "linear-neuron": "Linear neuron", "sigmoid-neuron": "Sigmoid neuron" };

/** @param {import("./context.js").Context} context @param {() => Record<string, any>} view for the new scene */
export function tableForm({ session }, view) {
  /** @type {import("../shared/upload.js").Upload} */
  let upload;
  const suitModel = () => {
    const { kind } = upload.columns.find(({ name }) => name === targets.value);
    models.value = kind === "text" ? "sigmoid-neuron" : "linear-neuron";
  };
  const [inputs, targets] = [select("Input column", {}, () => {}), select("Target column", {}, suitModel)];
  const models = select("Model", MODELS, () => {});
  const problem = h("p", { class: "problem", role: "alert" });

  /** @param {import("../shared/upload.js").Upload} read */
  function offer(read) {
    upload = read;
    const options = (columns) => columns.map(({ name }) => h("option", { value: name }, name));
    inputs.replaceChildren(...options(read.columns.filter(({ kind }) => kind === "number")));
    targets.replaceChildren(...options(read.columns));
    targets.value = read.columns.at(-1).name;
    suitModel();
    setText(problem, inputs.length ? "" : "A surface needs a column of numbers as its input. Add one.");
    choices.hidden = !inputs.length;
  }

  async function make() {
    const surface = { name: models.value, settings: { scaling: "standardised" } };
    const scene = { surface, table: upload.id, input: inputs.value, target: targets.value, view: view() };
    if (await session.open(scene, { onrefusal: ({ message }) => setText(problem, message) })) dialog.close();
  }

  const panel = uploadPanel(offer);
  const field = (name, menu) => h("label", { class: "control" }, h("span", { class: "caption" }, name), menu);
  const choices = h(
    "div",
    { class: "settings", hidden: true },
    ...[field("input", inputs), field("target", targets), field("model", models)],
    h("button", { type: "button", class: "primary", onclick: make }, "Make the surface"),
  );
  const title = "A surface from two columns";
  const close = iconButton("close", "Close", () => dialog.close());
  const dialog = h(
    "dialog",
    { "aria-label": title },
    ...[
      h("div", { class: "row" }, h("strong", { class: "grow" }, title), close),
      panel.element,
      choices,
      problem,
    ],
  );

  return {
    element: h("div", { class: "upload table-form" }, dialog),
    async open() {
      setText(problem, "");
      dialog.showModal();
      const { table, input, target, surface } = session.scene;
      if (!table || upload) return;
      try {
        offer(await session.socket.ask("recall table", { token: browserToken(), upload: table }));
      } catch (refusal) {
        return setText(problem, refusal.message);
      }
      panel.show(upload);
      [inputs.value, targets.value, models.value] = [input, target, surface.name];
    },
  };
}
