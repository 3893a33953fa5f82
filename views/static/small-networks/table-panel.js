/** The user's own table: its upload, its target and its inputs. */

import { h, select } from "../shared/dom.js";
import { field } from "../shared/fields.js";
import { uploadPanel } from "../shared/upload.js";
import { aimedAt, withTask } from "./session.js";

const TASKS = { classification: "Classification", regression: "Regression" };

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function tablePanel({ session }) {
  const panel = uploadPanel((upload) => session.use(upload));
  const targets = select("Target", {}, (target) =>
    session.edit(aimedAt(session.form.upload.columns.find(({ name }) => name === target))),
  );
  const tasks = select("Task", TASKS, (task) => session.edit(withTask(task)));
  const inputs = h("div", { class: "inputs" });
  const choices = h(
    "div",
    {},
    h("div", { class: "row" }, field("Target", targets, "The column to predict"), field("Task", tasks, "")),
    h("details", {}, h("summary", {}, "Columns used as inputs"), inputs),
  );
  const element = h("section", { class: "card", "aria-label": "Your table" }, panel.element, choices);

  /** @param {string} name */
  function inputSwitch(name) {
    const unticked = () => [...inputs.querySelectorAll("input:not(:checked)")].map((box) => box.value);
    const onchange = () => session.edit({ ignore: unticked() });
    return h(
      "label",
      { class: "row" },
      h("input", { type: "checkbox", checked: !session.form.ignore.includes(name), value: name, onchange }),
      name,
    );
  }

  let [shown, offered] = ["", null];
  return {
    element,
    render() {
      const { data, upload, target, task } = session.form;
      [element.hidden, choices.hidden] = [data !== "table", !upload];
      const notes = session.work.report?.notes ?? [];
      const wanted = JSON.stringify([upload?.id, target, task, notes]);
      if (element.hidden || !upload || wanted === shown) return;
      shown = wanted;
      if (offered !== upload) {
        offered = upload;
        targets.replaceChildren(...upload.columns.map(({ name }) => h("option", { value: name }, name)));
        inputs.replaceChildren(...upload.columns.map(({ name }) => inputSwitch(name)));
      }
      [targets.value, tasks.value] = [target, task];
      for (const label of inputs.children) label.hidden = label.firstChild.value === target;
      panel.show(upload, notes);
    },
  };
}
