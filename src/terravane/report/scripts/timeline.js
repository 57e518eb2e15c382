/** The spread's day slider, and the chart of what the Dryad says on each day. */

import { report } from "report/data.js";
import { css, make, one } from "report/dom.js";
import { onChange, state, update } from "report/state.js";

const PLAYING_MS = 7000;
// Lines differ in their dashes as well as in their colours.
const DASHES = ["", "7 4", "2 4"];

/** @param {NonNullable<ReportData["spread"]>} spread */
export function enableTimeline({ days, dryad }) {
  const slider = one("#day", HTMLInputElement);
  const play = one("#play", HTMLButtonElement);
  const chart = one("#chart", SVGSVGElement);
  let frame = 0;

  const highest = Math.max(...dryad.flatMap(({ percents }) => percents), 1);
  const top = Math.min(Math.floor(highest / 5) * 5 + 5, Math.max(highest, 100));
  one("#chart-top", HTMLElement).textContent = `${top}%`;
  chart.setAttribute("viewBox", `0 0 ${days} ${top}`);
  for (const [number, { biome, percents }] of dryad.entries()) {
    const line = chart.appendChild(document.createElementNS(chart.namespaceURI, "polyline"));
    line.setAttribute("points", percents.map((value, day) => `${day},${top - value}`).join(" "));
    line.setAttribute("stroke", css(report.biomes[biome].colour));
    line.setAttribute("stroke-dasharray", DASHES[number]);
  }

  function pause() {
    cancelAnimationFrame(frame);
    play.ariaPressed = "false";
  }

  function resume() {
    const start = performance.now() - (PLAYING_MS * (state.day % days)) / days;
    const advance = () => {
      const day = Math.min(Math.floor((days * (performance.now() - start)) / PLAYING_MS), days);
      if (day !== state.day) update({ day });
      if (day < days && state.view === "spread") frame = requestAnimationFrame(advance);
      else pause();
    };
    play.ariaPressed = "true";
    advance();
  }

  play.addEventListener("click", () => (play.ariaPressed === "true" ? pause() : resume()));
  slider.addEventListener("input", () => {
    pause();
    update({ day: slider.valueAsNumber });
  });
  onChange(() => {
    slider.valueAsNumber = state.day;
    one("#today", HTMLElement).textContent = `Day ${state.day}`;
    one(".timeline", HTMLElement).style.setProperty("--today", `${(100 * state.day) / days}%`);
    const figures = dryad.map(({ biome, percents }) => {
      const { name, colour } = report.biomes[biome];
      const figure = make("li", "keyed", `${percents[state.day]}% ${name}`);
      figure.style.setProperty("--key", css(colour));
      return figure;
    });
    one("#figures", HTMLElement).replaceChildren(...figures);
  });
}
