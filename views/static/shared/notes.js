/** Notes that last as long as the tab, where the browser allows them. */

/** Read a note, after writing it if a value is given. @param {string} key @param {string} [value] */
export function noted(key, value) {
  try {
    if (value !== undefined) sessionStorage.setItem(`errorscape.${key}`, value);
    return sessionStorage.getItem(`errorscape.${key}`);
  } catch {
    return null;
  }
}
