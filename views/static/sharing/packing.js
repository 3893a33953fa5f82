/** A reel as text that can stand inside a web page, and back. */

/** @param {Uint8Array} bytes */
export const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** @param {string} text */
const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

/** @param {BlobPart} data @param {CompressionStream} stream */
const through = (data, stream) => new Response(new Blob([data]).stream().pipeThrough(stream));

/** Base64 has no character that means anything to HTML. @param {import("./reel.js").Reel} reel */
export async function pack(reel) {
  const json = JSON.stringify(reel, (_, value) =>
    ArrayBuffer.isView(value)
      ? { $array: value.constructor.name, bytes: toBase64(new Uint8Array(value.slice().buffer)) }
      : value,
  );
  return toBase64(new Uint8Array(await through(json, new CompressionStream("gzip")).arrayBuffer()));
}

/** @param {string} text @returns {Promise<import("./reel.js").Reel>} */
export async function unpack(text) {
  const json = await through(fromBase64(text), new DecompressionStream("gzip")).text();
  return JSON.parse(json, (_, value) =>
    value?.$array ? new globalThis[value.$array](fromBase64(value.bytes).buffer) : value,
  );
}
