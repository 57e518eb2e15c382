/** The view as the part of the address after the #, so that it can be reloaded and passed on. */

/** @typedef {{tab: string, scenario: number, pose: Pose, choices: Choices}} Address */

/** Only what differs from how the page opens. @param {Address} address */
export function written({ tab, scenario, pose, choices }) {
  const { x, y, zoom } = pose;
  const fields = {
    ...(zoom ? { x: x.toFixed(1), y: y.toFixed(1), zoom: zoom.toPrecision(3) } : {}),
    view: tab,
    scenario: scenario || "",
    when: choices.side ?? "",
    day: choices.day ?? "",
    colours: choices.overlay ? "" : "off",
    underground: choices.underground ? "shown" : "",
    aether: choices.aether ? "shown" : "",
  };
  const given = Object.entries(fields).map(([key, value]) => [key, String(value)]);
  return `#${new URLSearchParams(given.filter(([, text]) => text))}`;
}

/** Anything that is missing or makes no sense is as the page opens.
 * @param {string} hash @returns {Address} */
export function read(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  /** @param {string} key */
  const number = (key) => {
    const value = Number.parseFloat(fields.get(key) ?? "");
    return Number.isFinite(value) && value >= 0 ? value : null;
  };
  const [side, day] = [fields.get("when"), number("day")];
  return {
    tab: fields.get("view") ?? "",
    scenario: Math.round(number("scenario") ?? 0),
    pose: { x: number("x") ?? 0, y: number("y") ?? 0, zoom: number("zoom") ?? 0 },
    choices: {
      side: side === "before" || side === "after" ? side : null,
      day: day === null ? null : Math.round(day),
      overlay: fields.get("colours") !== "off",
      underground: fields.get("underground") === "shown",
      aether: fields.get("aether") === "shown",
    },
  };
}
