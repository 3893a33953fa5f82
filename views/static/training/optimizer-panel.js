/** The optimizers in the race, and the settings of the selected one. */

import { ruleAdder } from "../shared/controls.js";
import { h, iconButton, setText } from "../shared/dom.js";
import { swatch } from "../shared/markers.js";
import { count } from "../shared/numbers.js";
import { newPhase, phaseForm } from "./phase-form.js";

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function optimizerPanel(context) {
  const { session } = context;
  const { rules, most, images } = session.choices;
  const selected = () => session.racers[session.selected];

  const addRacer = ruleAdder("Race against", rules, (name) =>
    session.edit(
      {},
      [...session.racers, [newPhase(session.rule(name), selected()[0])]],
      session.racers.length,
    ),
  );
  const addPhase = ruleAdder("Then switch to", rules, (name) => {
    const [last, start] = [selected().at(-1), selected().at(-2)?.until ?? 0];
    const longer = [
      ...selected().with(-1, { ...last, until: (start + 1) / 2 }),
      newPhase(session.rule(name), last),
    ];
    session.edit({}, session.racers.with(session.selected, longer));
  });
  const reset = h(
    "button",
    { type: "button", onclick: () => session.edit(session.choices.form, [session.choices.racer], 0) },
    "Back to the defaults",
  );
  const [list, forms] = [h("div", { class: "racers" }), h("div", { class: "phases" })];
  const [summary, note] = [h("p", { class: "soft" }), h("p", { class: "size soft", "aria-live": "polite" })];
  let [phases, shownList, shownForms] = [[]];

  /** @param {import("./recipe.js").Racer} racer @param {number} place */
  function entry(racer, place) {
    const [title, run] = [
      racer.map(({ rule }) => session.rule(rule).title).join(", then "),
      session.runOf(place),
    ];
    const attributes = {
      type: "button",
      class: session.plan.refusals?.[place] ? "row problem" : "row",
      "aria-current": String(place === session.selected),
      onclick: () => session.select(place),
    };
    const remove = () =>
      session.edit(
        {},
        session.racers.toSpliced(place, 1),
        Math.max(0, session.selected - (place <= session.selected)),
      );
    return h(
      "div",
      { class: "segments" },
      h("button", attributes, run && swatch(run.place, context.theme.runs[run.place]), title),
      !session.locked && iconButton("close", `Remove ${title}`, remove),
    );
  }

  /** A rebuilt control takes over the keyboard's focus. @param {HTMLElement} box @param {HTMLElement[]} children */
  function rebuild(box, children) {
    const controls = () => [...box.querySelectorAll("button, select")];
    const focused = controls().indexOf(document.activeElement);
    box.replaceChildren(...children);
    controls()[focused]?.focus();
  }

  return {
    element: h(
      "section",
      { class: "card optimizer", "aria-label": "Optimizer" },
      h("div", { class: "row adders" }, addRacer, addPhase),
      list,
      note,
      forms,
      summary,
      reset,
    ),
    render() {
      const { racers, locked, plan } = session;
      const names = racers.map((racer) => racer.map(({ rule }) => rule));
      const wantedList = JSON.stringify([
        names,
        session.selected,
        locked,
        racers.map((_, place) => session.runOf(place)?.place),
        plan.refusals,
        context.theme.dark,
      ]);
      if (wantedList !== shownList) rebuild(list, racers.length > 1 ? racers.map(entry) : []);
      const wantedForms = [session.selected, names[session.selected]].join();
      if (wantedForms !== shownForms) {
        phases = selected().map((_, place) => phaseForm(session, place));
        rebuild(
          forms,
          phases.map(({ element }) => element),
        );
      }
      [shownList, shownForms] = [wantedList, wantedForms];
      for (const phase of phases) phase.render();

      const run = session.runOf(session.selected);
      forms.style.setProperty("--accent", run ? context.theme.runs[run.place] : "");
      reset.disabled = locked;
      addRacer.disabled = locked || racers.length >= most.racers;
      addPhase.disabled = locked || selected().length >= most.phases;
      const own = names[session.selected].map(session.rule);
      const refusal = plan.refusals?.[session.selected];
      const wholeSet = `Each step uses all ${count(images.training)} images, so an epoch is one step.`;
      setText(note, refusal ?? (own.some((rule) => rule.whole_set) ? wholeSet : ""));
      note.classList.toggle("problem", !!refusal);
      setText(summary, own.length === 1 ? own[0].summary : "");
    },
  };
}
