/** How many cases a run takes for each step, and in which order. */

import { h, select, setText } from "../shared/dom.js";
import { edit } from "./scene-controls.js";

const SIZES = [0, 1, 2, 4, 8, 16, 32];
const ORDERS = { random: "random order", fixed: "fixed order" };

/** @param {number} size */
const sizeText = (size) => ["full batch", "single cases"][size] ?? `batches of ${size}`;

/** For the legend. @param {Record<string, any>} settings */
export const batchText = ({ batch, order }) =>
  batch ? [sizeText(batch), order === "fixed" && ORDERS.fixed].filter(Boolean) : [];

/**
 * @param {import("./context.js").Context} context
 * @param {() => import("./session.js").Choice} [run]
 * @returns {import("./context.js").Part & {menus: Record<"batch" | "order", HTMLElement>}}
 */
export function batching(context, run = () => context.session.selected) {
  const { session } = context;
  /** @param {Record<string, any>} settings */
  const adjust = (settings) => edit(context, () => Object.assign(run().settings, settings));
  const sizes = select("Cases in each step", {}, (size) => adjust({ batch: Number(size) }));
  const orders = select("Order of the cases", ORDERS, (order) => adjust({ order }));
  const reason = h("p", { class: "soft" });
  let offered = "";
  return {
    element: h("div", { class: "row batching" }, sizes, orders, reason),
    menus: { batch: sizes, order: orders },
    render() {
      const { data } = session.picture;
      this.element.hidden = !data;
      if (!data) return;
      const { batch = 0, order } = run().settings;
      const rule = session.rule(run().name);
      const choices = [...new Set([...SIZES.filter((size) => size < data.points.length), batch])];
      if (offered !== choices.join()) {
        offered = choices.join();
        sizes.replaceChildren(...choices.map((size) => h("option", { value: size }, sizeText(size))));
      }
      sizes.hidden = !rule.takes_batches && !batch;
      orders.hidden = !rule.takes_batches;
      orders.disabled = !batch;
      [sizes.value, orders.value] = [batch, order];
      setText(reason, sizes.hidden ? "This method needs the full batch." : "");
    },
  };
}
