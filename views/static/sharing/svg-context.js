/** As much of a canvas's context as a sheet uses, writing SVG. So one set of painters serves every format. */

const ANCHORS = { left: "start", center: "middle", right: "end" };
const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** @param {number} value */
const short = (value) => Math.round(100 * value) / 100;

/** @param {string} tag @param {Record<string, any>} attributes of which those without a value are left out */
function node(tag, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) if (value) element.setAttribute(name, value);
  return element;
}

export class SvgContext {
  fillStyle = "#000";
  strokeStyle = "#000";
  lineWidth = 1;
  globalAlpha = 1;
  font = "";
  textAlign = "left";
  dashes = [];
  /** The group that new shapes join. @type {SVGElement} */
  group;
  #svg;
  #saved = [];
  #path = "";
  /** The present path's element, once it is filled. @type {SVGElement | null} */
  #filled = null;
  #clips = 0;
  #ruler = document.createElement("canvas").getContext("2d");

  /** @param {{width: number, height: number}} size @param {string} title */
  constructor({ width, height }, title) {
    const round = { "stroke-linejoin": "round", "stroke-linecap": "round" };
    this.#svg = this.group = node("svg", { width, height, viewBox: `0 0 ${width} ${height}`, ...round });
    this.#add("title").textContent = title;
  }

  toString() {
    return new XMLSerializer().serializeToString(this.#svg).replace(NOT_XML, "\ufffd");
  }

  #add(tag, attributes) {
    return this.group.appendChild(node(tag, attributes));
  }

  save() {
    this.#saved.push({ ...this });
  }

  restore() {
    Object.assign(this, this.#saved.pop());
  }

  translate(x, y) {
    this.group = this.#add("g", { transform: `translate(${x} ${y})` });
  }

  rotate(angle) {
    this.group = this.#add("g", { transform: `rotate(${short((180 * angle) / Math.PI)})` });
  }

  clip() {
    const id = `clip-${++this.#clips}`;
    this.#add("clipPath", { id }).append(node("path", { d: this.#path }));
    this.group = this.#add("g", { "clip-path": `url(#${id})` });
  }

  beginPath() {
    [this.#path, this.#filled] = ["", null];
  }

  moveTo(x, y, command = "M") {
    if (Number.isFinite(x + y)) this.#path += `${command}${short(x)} ${short(y)}`;
  }

  lineTo(x, y) {
    this.moveTo(x, y, this.#path ? "L" : "M");
  }

  rect(x, y, width, height) {
    this.#path += `M${x} ${y}h${width}v${height}h${-width}z`;
  }

  setLineDash(dashes) {
    this.dashes = dashes;
  }

  get #filling() {
    return { fill: this.fillStyle, "fill-opacity": this.globalAlpha < 1 && this.globalAlpha };
  }

  get #stroking() {
    return {
      stroke: this.strokeStyle,
      "stroke-width": short(this.lineWidth),
      "stroke-opacity": this.globalAlpha < 1 && this.globalAlpha,
      "stroke-dasharray": this.dashes.join(" "),
    };
  }

  fill(rule) {
    if (this.#path) this.#filled = this.#add("path", { d: this.#path, ...this.#filling, "fill-rule": rule });
  }

  stroke() {
    if (!this.#path) return;
    // One element with a filling and an edge is half the size of two.
    const element = this.#filled ?? this.#add("path", { d: this.#path, fill: "none" });
    for (const [name, value] of Object.entries(this.#stroking)) if (value) element.setAttribute(name, value);
  }

  fillRect(x, y, width, height) {
    if (!Number.isFinite(x + y)) return;
    this.#add("rect", {
      x: short(x),
      y: short(y),
      width: short(width),
      height: short(height),
      ...this.#filling,
    });
  }

  /** @param {HTMLImageElement} image */
  drawImage(image, x, y, width, height) {
    this.#add("image", { x, y, width, height }).setAttributeNS(
      "http://www.w3.org/1999/xlink",
      "xlink:href",
      image.src,
    );
  }

  measureText(text) {
    this.#ruler.font = this.font;
    return this.#ruler.measureText(text);
  }

  fillText(text, x, y) {
    this.#write(text, x, y, this.#filling);
  }

  strokeText(text, x, y) {
    this.#write(text, x, y, { fill: "none", ...this.#stroking });
  }

  /** Text is centred on y by hand, since slide programs pass over `dominant-baseline`. */
  #write(text, x, y, paint) {
    const [, weight, size, family] = this.font.match(/^(\d+) ([\d.]+)px (.*)$/);
    const type = { "font-family": family, "font-size": short(size), "font-weight": weight };
    const place = { x: short(x), y: short(y + 0.3 * size), "text-anchor": ANCHORS[this.textAlign] };
    this.#add("text", { ...place, ...type, ...paint }).textContent = text;
  }
}
