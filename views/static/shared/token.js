/** The secret that makes a run or an upload this browser's. It is never in a link, since links go to a whole hall. */

const KEY = "errorscape training token";
const visitToken = crypto.getRandomValues(new Uint32Array(4)).join("-").padStart(16, "0");

export function browserToken() {
  try {
    localStorage[KEY] ??= visitToken;
    return localStorage[KEY];
  } catch {
    // The browser forbids storage, so the token lasts until a reload.
    return visitToken;
  }
}
