/** Percentages by day, as lines. The table under it has the figures. */

import { css, keyed, make } from "web/dom.js";
import { grouped } from "web/words.js";

const SVG = "http://www.w3.org/2000/svg";
const ROUND_TO = 5;

/** @param {SectionData["chart"]} curves */
export function chartOf(curves) {
  const days = curves[0].percents.length - 1;
  const most = Math.max(1, ...curves.flatMap((curve) => curve.percents));
  const top = Math.ceil(most / ROUND_TO) * ROUND_TO;
  const plot = document.createElementNS(SVG, "svg");
  plot.setAttribute("viewBox", `0 0 ${days} ${top}`);
  plot.setAttribute("preserveAspectRatio", "none");
  for (const { colour, percents } of curves) {
    const line = plot.appendChild(document.createElementNS(SVG, "polyline"));
    line.setAttribute("points", percents.map((value, day) => `${day},${top - value}`).join(" "));
    line.setAttribute("stroke", css(colour));
  }
  const names = curves.map(({ name, colour }) => keyed(make("span", "name", name), colour));
  const chart = make(
    "div",
    "chart",
    make("div", "up", make("span", "", `${top}%`), make("span", "", "0%")),
    plot,
    make("div", "along", "Day 0", ...names, `Day ${grouped(days)}`),
  );
  return Object.assign(chart, { ariaHidden: "true" });
}
