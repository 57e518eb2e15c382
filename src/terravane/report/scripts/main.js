/** Starts the page: one viewer, one panel, and a tab for each answer. */

import { read, written } from "report/address.js";
import { thawed } from "report/planes.js";
import { button } from "web/dom.js";
import { Panel } from "web/panel.js";
import { Viewer } from "web/viewer.js";

// Browsers refuse to rewrite the address many times a second.
const ADDRESS_DELAY_MS = 150;

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {ReportData} */
const report = JSON.parse(part("report").textContent ?? "");
const planes = part("planes").children;
export const viewer = new Viewer(part("viewer"));
const panel = new Panel(part("answer"), viewer);

let shown = { tab: report.tabs[0], scenario: 0 };
let addressTimer = 0;

/** Says whether this is still what is wanted, once it shows.
 * @param {ReportTab} tab @param {number} scenario */
async function show(tab, scenario) {
  const wanted = { tab, scenario: scenario < tab.views.length ? scenario : 0 };
  const { answer, layer } = tab.views[wanted.scenario];
  if (tab !== shown.tab || !part("views").children.length) offerScenarios(tab);
  shown = wanted;
  for (const [number, each] of tabButtons.entries()) {
    const chosen = report.tabs[number] === tab;
    const disabled =
      tab.id === "forecast" && report.tabs[number].ruledOutBy.includes(wanted.scenario);
    const title = disabled ? `This is of another V. Choose "${tab.views[0].name}" to see it.` : "";
    Object.assign(each, {
      ariaSelected: String(chosen),
      tabIndex: chosen ? 0 : -1,
      disabled,
      title,
    });
    if (chosen) each.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  for (const [number, chip] of [...part("views").children].entries()) {
    chip.ariaPressed = String(number === wanted.scenario);
  }
  document.body.ariaBusy = "true";
  const parcel = layer && (await thawed(layer, planes));
  if (shown !== wanted) return false;
  // Together, so that the words and the map never disagree.
  viewer.setLayer(parcel);
  panel.setAnswer(answer);
  document.body.ariaBusy = "false";
  return true;
}

/** @param {ReportTab} tab */
function offerScenarios(tab) {
  const chips = tab.views.map(({ name }, number) => button("", name, () => show(tab, number)));
  part("views").replaceChildren(...chips);
  part("views").hidden = chips.length < 2;
}

/** @param {ReportTab} tab */
async function open(tab) {
  // A barrier is small beside the whole world. But a view that the player chose is kept.
  const hasFocus = (/** @type {ReportTab} */ each) => !!each.views[0].layer?.data.focus;
  const flies = hasFocus(tab) ? !viewer.pose.zoom : hasFocus(shown.tab);
  if ((await show(tab, 0)) && flies) viewer.flyToFocus();
}

async function followAddress() {
  const { tab: id, scenario, pose, choices } = read(location.hash);
  if (!(await show(report.tabs.find((tab) => tab.id === id) ?? report.tabs[0], scenario))) return;
  viewer.choose(choices);
  viewer.pose = pose;
}

function updateAddress() {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => {
    const tab = shown.tab === report.tabs[0] ? "" : shown.tab.id;
    const { pose, choices } = viewer;
    history.replaceState(null, "", written({ tab, scenario: shown.scenario, pose, choices }));
  }, ADDRESS_DELAY_MS);
}

const tabButtons = report.tabs.map((tab) =>
  Object.assign(
    button("", tab.title, () => open(tab)),
    { role: "tab" },
  ),
);
part("tabs").append(...tabButtons);
part("tabs").addEventListener("keydown", ({ key }) => {
  const stride = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!stride) return;
  const offered = tabButtons.filter((each) => !each.disabled);
  const now = offered.indexOf(tabButtons[report.tabs.indexOf(shown.tab)]);
  const next = offered.at((now + stride) % offered.length);
  next?.focus();
  next?.click();
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  viewer.focusSearch();
});

viewer.setWorld(await thawed(report.world, planes));
await followAddress();
addEventListener("hashchange", followAddress);
for (const event of ["change", "move"]) viewer.addEventListener(event, updateAddress);
