/** The view as a PNG to share, with its title and its legend. */

import { css, FONT, NIGHT, newPen, QUIET, TEXT } from "web/dom.js";

const MARGIN = 16;
const LINE = 20;
const TITLE_FONT = `600 20px ${FONT}`;
const TEXT_FONT = `14px ${FONT}`;

/** @param {HTMLCanvasElement} map @param {import("web/scene.js").Scene} scene
 * @param {string} subtitle @returns {Promise<Blob>} */
export function pictureOf(map, { world, layer, legend, day }, subtitle) {
  const [width, height] = [map.width / devicePixelRatio, map.height / devicePixelRatio];
  const pen = newPen(map.width, 1);
  const room = width - 2 * MARGIN;
  const widthOf = (/** @type {string} */ text) => pen.measureText(text).width;
  pen.font = TEXT_FONT;
  const words = flowed(subtitle.split(" ").filter(Boolean), (word) => widthOf(`${word} `), room);
  const swatchOf = (/** @type {LegendEntry} */ entry) => 14 * entry.colours.length;
  const entries = flowed(legend, (entry) => swatchOf(entry) + widthOf(entry.text) + 24, room);
  const [mapTop, legendHeight] = [words, entries].map(
    (all) => LINE * ((all.at(-1)?.line ?? -1) + 1),
  );
  const top = MARGIN + 34 + mapTop;

  pen.canvas.height = Math.ceil((top + height + legendHeight + MARGIN) * devicePixelRatio);
  pen.fillStyle = NIGHT;
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.drawImage(map, 0, Math.round(top * devicePixelRatio));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.textBaseline = "top";
  pen.font = TITLE_FONT;
  pen.fillStyle = TEXT;
  const today = layer.days && day < layer.days.last && `day ${day}`;
  const title = [world.data.name, layer.data.title, today].filter(Boolean).join(": ");
  pen.fillText(title, MARGIN, MARGIN, room);
  pen.font = TEXT_FONT;
  pen.fillStyle = QUIET;
  for (const { item, x, line } of words) pen.fillText(item, MARGIN + x, MARGIN + 28 + LINE * line);
  for (const { item, x, line } of entries) {
    const y = top + height + 8 + LINE * line;
    for (const [number, colour] of item.colours.entries()) {
      pen.fillStyle = css(colour);
      pen.fillRect(MARGIN + x + 14 * number, y, 14, 14);
    }
    pen.fillStyle = TEXT;
    pen.fillText(item.text, MARGIN + x + swatchOf(item) + 6, y);
  }
  return new Promise((resolve, reject) =>
    pen.canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("No picture was made.")))),
  );
}

/** Lays items out in lines, as words are.
 * @template T @param {T[]} items @param {(item: T) => number} widthOf @param {number} room */
function flowed(items, widthOf, room) {
  let [end, line] = [0, 0];
  return items.map((item) => {
    const width = widthOf(item);
    if (end && end + width > room) [end, line] = [0, line + 1];
    end += width;
    return { item, x: end - width, line };
  });
}
