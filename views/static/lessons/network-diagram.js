/** The tiny network as a diagram, with each number appearing as the pass reaches it. */

import { h, setText } from "../shared/dom.js";
import { formatNumber } from "../shared/numbers.js";

/** Per cent along the pass and across it. A phone turns the diagram, so that the pass runs down. */
const PLACES = {
  x1: [6.5, 18],
  x2: [6.5, 82],
  h1: [44, 18],
  h2: [44, 82],
  y: [73, 50],
  E: [93, 50],
  t: [93, 12],
};
/** From, to, the stage that crosses it forward, the one that crosses it back, its weight, and where that is written. */
const LINKS = [
  ["x1", "h1", 1, null, "w11", 0.46],
  ["x2", "h1", 1, null, "w12", 0.3],
  ["x1", "h2", 1, null, "w21", 0.3],
  ["x2", "h2", 1, null, "w22", 0.46],
  ["h1", "y", 3, 6, "v1", 0.52],
  ["h2", "y", 3, 6, "v2", 0.52],
  ["y", "E", 4, 5],
  ["t", "E", 4, null],
];
const GRADIENTS = 7;

/** @param {number | null} value null where it has overflowed */
export function written(value) {
  if (value === null) return "∞";
  const size = Math.abs(value);
  const isPlain = size === 0 || (size >= 0.095 && size < 100);
  const text = isPlain ? value.toFixed(2) : size < 1e-3 ? value.toExponential(0) : formatNumber(value, 2);
  return text.replaceAll("-", "−");
}

/** Each unit's lines: symbol, value, the stage that finds it, and its role. @param {any} reply to "tiny network" */
function linesOf({ network, flow }) {
  const hidden = (/** @type {0 | 1} */ i, /** @type {string} */ j) => [
    [`b${j}`, flow.weights[`b${i + 1}`], 0, "given"],
    [`z${j}`, flow.sums[i], 1, "forward"],
    [`h${j}`, flow.activations[i], 2, "forward"],
    [`δ${j}`, flow.deltas[i], 6, "backward"],
  ];
  return {
    x1: [["x₁", network.x1, 0, "forward"]],
    x2: [["x₂", network.x2, 0, "forward"]],
    h1: hidden(0, "₁"),
    h2: hidden(1, "₂"),
    y: [
      ["c", flow.weights.c, 0, "given"],
      ["y", flow.output, 3, "forward"],
      ["δ", flow.output_delta, 5, "backward"],
    ],
    E: [["E", flow.loss, 4, "forward"]],
    t: [["t", network.target, 0, "given"]],
  };
}

/** @param {HTMLElement} element @param {string} from @param {string} to @param {number} share */
function place(element, from, to, share) {
  for (const [axis, name] of ["--along", "--across"].entries())
    element.style.setProperty(
      name,
      `${PLACES[from][axis] + share * (PLACES[to][axis] - PLACES[from][axis])}%`,
    );
  return element;
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export function networkDiagram() {
  const units = Object.fromEntries(
    Object.keys(PLACES).map((name) => [
      name,
      place(h("div", { class: "unit", "data-unit": name }), name, name, 0),
    ]),
  );
  const links = LINKS.map(([from, to, forward, back, weight, at = 0]) => {
    const [[x1, y1], [x2, y2]] = [PLACES[from], PLACES[to]];
    const label = place(h("div", { class: "weight", "data-weight": weight, hidden: !weight }), from, to, at);
    const line = shape("line", { x1, y1, x2, y2 });
    return { from, to, forward, back, weight, line, label, parcel: h("div", { class: "parcel" }) };
  });
  const wires = shape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" });
  wires.appendChild(shape("g", {})).append(...links.map(({ line }) => line));
  const element = h(
    "div",
    {
      class: "diagram",
      role: "group",
      "aria-label": "A network of two inputs, two hidden units and one output",
    },
    wires,
    ...links.map(({ label }) => label),
    ...Object.values(units),
    ...links.map(({ parcel }) => parcel),
  );
  let lines;

  /** @param {number} stage @returns {(line: any[]) => HTMLElement} */
  const rowAt =
    (stage) =>
    ([symbol, value, from, role]) => {
      const state = from > stage ? "unknown" : from === stage && stage > 0 ? "new" : "";
      const number = h("b", {}, from > stage ? "?" : written(value));
      return h("div", { class: `${role} ${state}` }, h("var", {}, symbol), " ", number);
    };

  return {
    element,
    /** @param {any} reply @param {number} stage the last that is complete @param {number} lastStage that this step shows */
    render(reply, stage, lastStage) {
      lines = linesOf(reply);
      const rows = (own) => own.filter((line) => line[2] <= lastStage).map(rowAt(stage));
      for (const [name, unit] of Object.entries(units)) {
        unit.replaceChildren(...rows(lines[name]));
        unit.hidden = !unit.hasChildNodes();
      }
      units.t.hidden = units.E.hidden;
      for (const { weight, label, line, to } of links) {
        line.style.display = units[to].hidden ? "none" : "";
        if (!weight) continue;
        const { symbol } = reply.settings.find(({ key }) => key === weight);
        const [value, gradient] = [reply.flow.weights[weight], reply.flow.gradients[weight]];
        label.replaceChildren(
          ...rows([
            [symbol, value, 0, "given"],
            ["g", gradient, GRADIENTS, "backward"],
          ]),
        );
        line.style.setProperty("--strength", String(Math.min(3, Math.abs(value))));
      }
    },
    /** Between two stages, the numbers that the next one needs travel along their links. @param {number} time */
    animate(time) {
      const [stage, share] = [Math.ceil(time), time % 1];
      for (const { from, to, forward, back, line, parcel } of links) {
        const role = stage === forward ? "forward" : stage === back ? "backward" : "";
        line.setAttribute("class", role);
        parcel.hidden = !role || !share;
        if (parcel.hidden) continue;
        const [source, end] = role === "forward" ? [from, to] : [to, from];
        const carried = lines[end === "y" && role === "backward" ? end : source].findLast(
          (each) => each[3] === role || lines[source].length === 1,
        );
        parcel.className = `parcel ${role}`;
        setText(place(parcel, source, end, share), written(carried[1]));
      }
    },
  };
}
