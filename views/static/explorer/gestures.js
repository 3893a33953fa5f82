/** Pointer and keyboard input on the map, in pixels. */

/**
 * @typedef {object} MapActions
 * @property {(x: number, y: number) => void} place the start, at this pixel
 * @property {(dx: number, dy: number) => void} nudge the start
 * @property {(dx: number, dy: number) => void} pan
 * @property {(factor: number, x?: number, y?: number) => void} zoom about a pixel, or the middle
 * @property {() => boolean} dragPans whether a plain drag pans, in place of moving the start
 */

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_KEYS = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 };
// A pinch's first finger lands a little early, and should not move the start.
const TOUCH_SLACK = 10;

/** @param {HTMLElement} area @param {MapActions} actions */
export function listenToGestures(area, actions) {
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  /** @type {"placing" | "panning" | "undecided"} */
  let gesture = "undecided";

  /** @param {MouseEvent} event */
  const pixelOf = (event) => {
    const { left, top } = area.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const grip = () => {
    const [first, second = first] = [...pointers.values()];
    const spread = Math.hypot(first[0] - second[0], first[1] - second[1]);
    return { x: (first[0] + second[0]) / 2, y: (first[1] + second[1]) / 2, spread };
  };

  area.addEventListener("pointerdown", (event) => {
    area.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixelOf(event));
    if (pointers.size > 1 || event.button !== 0 || event.shiftKey || actions.dragPans()) gesture = "panning";
    else gesture = event.pointerType === "touch" ? "undecided" : "placing";
    if (gesture === "placing") actions.place(...pixelOf(event));
  });
  area.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const [before, pixel] = [grip(), pixelOf(event)];
    if (gesture === "undecided" && Math.hypot(pixel[0] - before.x, pixel[1] - before.y) < TOUCH_SLACK) return;
    pointers.set(event.pointerId, pixel);
    if (gesture !== "panning") {
      gesture = "placing";
      return actions.place(...pixel);
    }
    const after = grip();
    actions.pan(after.x - before.x, after.y - before.y);
    if (before.spread && after.spread) actions.zoom(after.spread / before.spread, after.x, after.y);
  });
  area.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && gesture === "undecided") actions.place(...pixelOf(event));
  });
  area.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  area.addEventListener("contextmenu", (event) => event.preventDefault());
  area.addEventListener("wheel", (event) => {
    event.preventDefault();
    actions.zoom(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002)), ...pixelOf(event));
  });
  area.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || event.key in ZOOM_KEYS)) return;
    event.preventDefault();
    if (!arrow) actions.zoom(ZOOM_KEYS[event.key]);
    else if (event.shiftKey) actions.pan(-40 * arrow[0], -40 * arrow[1]);
    else actions.nudge(8 * arrow[0], 8 * arrow[1]);
  });
}
