/** Typing a surface. */

import { h, segments } from "../shared/dom.js";

const EXAMPLES = { formula: "(x² - 1)² + 2y² + 0.3x", residuals: "10(y - x²)\n1 - x" };

/** The text around a mistake, with its place marked. @param {string} text @param {number} position in characters */
function pointAt(text, position) {
  const characters = [...text];
  const [from, to] = [Math.max(0, position - 18), position + 12];
  const before = (from ? "…" : "") + characters.slice(from, position).join("");
  const after = characters.slice(position + 1, to).join("") + (to < characters.length ? "…" : "");
  return h("code", {}, before, h("mark", {}, characters[position] ?? " "), after);
}

/** @param {import("./context.js").Context} context @param {() => object} view how to look at a new surface */
export function formulaForm({ session }, view) {
  const drafts = { ...EXAMPLES };
  let kind = "formula";
  const text = h("textarea", { rows: 2, spellcheck: "false", autocapitalize: "off" });
  const domain = h("input", {
    type: "text",
    class: "grow",
    placeholder: "automatic",
    "aria-label": "Domain: x0, x1, y0, y1",
  });
  const problem = h("p", { class: "problem", role: "alert" });
  const kinds = segments("What is typed", { formula: "E(x, y)", residuals: "Residuals" }, (chosen) => {
    drafts[kind] = text.value;
    show(chosen);
  });

  /** @param {string} chosen */
  function show(chosen) {
    kind = chosen;
    kinds.set(kind);
    text.value = drafts[kind];
    text.ariaLabel = text.title = kind === "formula" ? "Formula for E(x, y)" : "Residuals, one on each line";
    problem.replaceChildren();
  }

  /** @param {import("../shared/socket.js").Refusal} refusal */
  function onrefusal({ message, details }) {
    const place =
      details.text && details.position != null ? [" ", pointAt(details.text, details.position)] : [];
    problem.replaceChildren(details.reason ?? message, ...place);
  }

  async function submit() {
    const { scene } = session;
    const lines = text.value.split("\n").filter((line) => line.trim());
    const typed = kind === "residuals" && lines.length ? { residuals: lines } : { formula: text.value };
    const isSameDomain = scene.domain && domain.value === scene.domain.join(", ");
    const place = isSameDomain
      ? { domain: scene.domain, start: scene.start }
      : { domain: domain.value.trim() || null };
    if (
      await session.open(
        { ...typed, ...place, budget: scene.budget, view: view() },
        { previous: scene, onrefusal },
      )
    )
      problem.replaceChildren();
  }

  text.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || (kind === "residuals" && !event.ctrlKey)) return;
    event.preventDefault();
    submit();
  });
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  const element = h(
    "form",
    { class: "typing", hidden: true, onsubmit },
    h(
      "div",
      { class: "row" },
      kinds.element,
      h("span", { class: "grow" }),
      h("button", { class: "primary" }, "Draw"),
    ),
    text,
    h(
      "label",
      { class: "row", title: "x0, x1, y0, y1. Leave it empty for a domain around the start." },
      "domain",
      domain,
    ),
    problem,
  );
  show(kind);

  let rendered = "";
  return {
    element,
    async open() {
      element.hidden = false;
      await submit();
      text.focus();
      text.select();
    },
    /** Follows the scene only when its surface changed, so that half-typed text is never lost. */
    render() {
      const { surface, formula, residuals, domain: box } = session.scene;
      element.hidden = !!surface;
      const typed = JSON.stringify([formula, residuals, box]);
      if (surface || typed === rendered) return;
      rendered = typed;
      const chosen = formula === null ? "residuals" : "formula";
      drafts[chosen] = formula ?? residuals.join("\n");
      show(chosen);
      domain.value = box.join(", ");
    },
  };
}
