/** One HTML file that plays a reel with no server: the painters' own modules travel inside it. */

import { pack } from "./packing.js";

const IMPORT = /^(import [^;]*? from )"(\.[^"]+)";$/gm;
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:";
const STATIC = new URL("..", import.meta.url).href;

/** @param {string} name a file's path under static/ */
async function sourceOf(name) {
  const reply = await fetch(STATIC + name).catch(() => null);
  if (!reply?.ok) throw new Error("Errorscape did not answer. Reload the page, and try again.");
  return reply.text();
}

/**
 * Add a module, and all that it imports, to an import map.
 * @param {string} name @param {Record<string, string>} imports
 */
async function gather(name, imports) {
  if (name in imports) return;
  imports[name] = "";
  const needed = [];
  // A module in a data: address has no folder, so it names the others as the map does.
  const source = (await sourceOf(name)).replace(IMPORT, (_, start, path) => {
    needed.push(new URL(path, STATIC + name).href.slice(STATIC.length));
    return `${start}"${needed.at(-1)}";`;
  });
  imports[name] = `data:text/javascript;charset=utf-8,${encodeURIComponent(source)}`;
  await Promise.all(needed.map((other) => gather(other, imports)));
}

/** @param {string} text */
const asText = (text) => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** @param {import("./reel.js").Reel} reel @returns {Promise<Blob>} */
export async function webPage(reel) {
  const { theme, captions } = reel;
  const imports = {};
  const [packed, shared, own] = await Promise.all([
    pack(reel),
    sourceOf("shared/style.css"),
    sourceOf("sharing/player.css"),
    gather("sharing/player.js", imports),
  ]);
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${asText(captions.title)}</title>
<link rel="icon" href="data:,">
<style>
:root {
  color-scheme: ${theme.dark ? "dark" : "light"};
  --st-text-color: ${theme.ink};
  --st-background-color: ${theme.paper};
  --st-primary-color: ${theme.runs[1]};
  --st-font: ${theme.font};
}
${shared.replace(/@font-face \{[^}]*\}|@import [^;]*;/g, "")}
${own}
</style>
<main class="errorscape">This scene plays only with JavaScript.</main>
<script type="importmap">${JSON.stringify({ imports })}</script>
<script type="module">
import { play } from "sharing/player.js";
play(document.querySelector("main"), "${packed}");
</script>
</html>
`;
  return new Blob([html], { type: "text/html" });
}
