/** The scene as a file that can be opened again, and as Python. */

import { h } from "../shared/dom.js";
import { copyButton, download, stemOf } from "./handing.js";
import { toBase64 } from "./packing.js";

/** @typedef {import("./dialog.js").Tools} Tools @typedef {import("./dialog.js").Tab} Tab */

// One more than experiments/sharing/scene_file.py reads, so that it is the one to refuse a larger file.
const BYTES_SENT = 45_001;

/** @param {Tools} tools @param {string} ask @returns {Promise<string>} */
async function written({ explorer }, ask) {
  const { background, session } = explorer();
  return (await background.ask(ask, { scene: session.picture.scene })).text;
}

/** @param {Tools} tools @returns {Tab} */
export function fileTab(tools) {
  const { options, explorer, say, close } = tools;
  const nameOf = () => `${stemOf(explorer())}.scene.json`;

  async function save() {
    download(new Blob([await written(tools, "scene file")], { type: "application/json" }), nameOf());
    say(`Saved ${nameOf()}.`);
  }

  async function open() {
    const [{ session, playback, background }, [file]] = [explorer(), input.files];
    const reading = file?.slice(0, BYTES_SENT).arrayBuffer();
    // Otherwise the same file, once corrected, could not be chosen again.
    input.value = "";
    if (!file) return;
    const contents = toBase64(new Uint8Array(await reading));
    const { scene } = await background.ask("read scene file", { contents, table: session.scene.table });
    playback.skipToEnd();
    if (await session.open(scene, { onrefusal: ({ message }) => say(message, true) })) close();
  }

  const telling = (work) => () => work().catch((error) => say(error.message, true));
  const input = h("input", {
    type: "file",
    accept: ".json",
    hidden: true,
    "aria-label": "Scene file",
    onchange: telling(open),
  });
  const choice = (name, about, onclick) =>
    h("button", { type: "button", class: "choice", onclick }, h("b", {}, name), h("span", {}, about));
  const command = h("code");
  return {
    element: h(
      "section",
      { class: "aside" },
      choice(
        "Save the scene",
        "The surface, the start, every setting and the view, in one small file",
        telling(save),
      ),
      typeof options.explorer !== "function" &&
        choice("Open a scene", "In place of this one", () => input.click()),
      h("p", { class: "soft" }, "The command line runs the file too: ", command),
      input,
    ),
    show() {
      const table = explorer().session.scene.table ? " --table YOUR-TABLE.csv" : "";
      command.textContent = `errorscape race --scene ${nameOf()}${table}`;
    },
  };
}

/** @param {Tools} tools @returns {Tab} */
export function pythonTab(tools) {
  const box = h("textarea", {
    class: "python",
    readonly: true,
    wrap: "off",
    "aria-label": "Python for this scene",
  });
  const about = h("p", { class: "soft grow" }, "These lines give the very same paths.");
  return {
    element: h(
      "section",
      { class: "aside" },
      box,
      h("div", { class: "row" }, about, copyButton("Copy the Python", box, tools.say)),
    ),
    async show() {
      box.value = await written(tools, "scene python");
      box.rows = box.value.split("\n").length;
    },
  };
}
