/** The link, a button that copies it, and its QR code. */

import { h, select, setText } from "../shared/dom.js";
import { copyButton } from "./handing.js";

// Pages write their address a moment after a change.
const WATCH_MS = 200;
const OPENING = "errorscape --host 0.0.0.0";

/** What to tell of each `reach` in server/invitation.py. @type {Record<string, () => (string | Node)[]>} */
const WARNINGS = {
  closed: () => [
    h("b", {}, "This link works on this machine alone. "),
    "Errorscape is listening on localhost. To open it to the room, start it again with ",
    h("code", {}, OPENING),
  ],
  "no network": () => [
    h("b", {}, "This machine is on no network. "),
    "Join the room's network, and open Share again.",
  ],
  forwarded: () => [
    h("b", {}, "This link works on this machine alone. "),
    "Open Errorscape by its server's name or address in place of localhost, and share from there.",
  ],
};

/** Dark on white in either theme, as cameras expect. @param {HTMLCanvasElement} canvas @param {{modules: Uint8Array, side: number}} code */
function paintCode(canvas, { modules, side }) {
  const pixels = Uint8ClampedArray.from({ length: 4 * side * side }, (_, i) =>
    i % 4 < 3 && modules[i >> 2] ? 0 : 255,
  );
  Object.assign(canvas, { width: side, height: side });
  canvas.getContext("2d").putImageData(new ImageData(pixels, side), 0, 0);
}

/** @param {import("./dialog.js").Tools} tools @returns {import("./dialog.js").Tab} */
export function linkTab({ options, socket, explorer, say }) {
  const { link = () => location.href, leftOut = () => "" } = options;
  const canvas = h("canvas", { role: "img", "aria-label": "QR code of the link", hidden: true });
  const tooLong = h("p", { hidden: true }, "This link is too long for a QR code. Copy it instead.");
  const box = h("textarea", { readonly: true, rows: 6, "aria-label": "Link", onfocus: () => box.select() });
  const [warning, remark] = [h("p", { class: "warning", hidden: true }), h("p", { class: "soft" })];
  const hosts = select("This machine's address", {}, () => refresh());
  const chooser = h("label", { hidden: true }, "If phones cannot open it, try another address: ", hosts);
  let asked;

  async function refresh() {
    // An old link must not be copied or scanned while the new one is on its way.
    if (asked !== link()) [asked, box.value, canvas.hidden] = [link(), "", true];
    const reply = await socket.ask("invite", { link: asked, host: hosts.value || null }).catch((refusal) => {
      box.value = asked;
      throw refusal;
    });
    const { code, reach } = reply;
    box.value = reply.link;
    [canvas.hidden, tooLong.hidden, warning.hidden] = [!code, !!code, reach === "room"];
    if (code) paintCode(canvas, code);
    warning.replaceChildren(...(WARNINGS[reach]?.() ?? []));
    if ([...hosts.options].map(({ value }) => value).join() !== reply.hosts.join())
      hosts.replaceChildren(...reply.hosts.map((host) => h("option", {}, host)));
    chooser.hidden = reply.hosts.length < 2;
    const remarks = [
      "The code and the link lead to this page.",
      explorer()?.session.scene.table &&
        "They do not hold your table, so only this browser can open the scene.",
      leftOut(),
      code?.is_dense && "The link is long, so its code scans only from close by.",
    ];
    setText(remark, remarks.filter(Boolean).join(" "));
  }

  const words = h(
    "div",
    { class: "aside" },
    warning,
    copyButton("Copy the link", box, say),
    box,
    remark,
    chooser,
  );
  return {
    element: h("section", { class: "link-tab" }, h("div", { class: "qr" }, canvas, tooLong), words),
    async show(signal) {
      await refresh();
      while (!signal.aborted) {
        if (link() !== asked) await refresh();
        await new Promise((resolve) => setTimeout(resolve, WATCH_MS));
      }
    },
  };
}
