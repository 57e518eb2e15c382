/** Starts the app, and leads from one screen to the other. */

import { startEngine } from "app/bridge.js";
import { Computer } from "app/computer.js";
import { Desk } from "app/desk.js";
import { Home } from "app/home.js";
import { part, setup } from "app/page.js";
import { connect } from "app/remote.js";
import { Saving } from "app/saving.js";
import { SeedSearch } from "app/seeds.js";
import { failureAnswer, Session } from "app/session.js";
import { Panel } from "web/panel.js";

export const engine = setup.host === "file" ? startEngine() : connect();
const session = new Session(engine);
export const desk = new Desk(session, takesRemedy);
const saving = new Saving(session, desk);
const computer = setup.host === "local" ? new Computer(session, desk.viewer, open) : null;
const trouble = new Panel(part("trouble"), desk.viewer, { onRemedy: takesRemedy });
const home = new Home(open);
const search = new SeedSearch(session, (seed, game) => home.openFound(seed, game));
/** The screen that the world was opened from. @type {"home" | "seeds"} */
let cameFrom = "home";

/** @param {"home" | "desk" | "seeds"} screen */
function show(screen) {
  for (const id of ["home", "desk", "seeds"]) part(id).hidden = id !== screen;
  if (screen !== "desk") cameFrom = screen;
  search.stop();
  scrollTo(0, 0);
  part("resume").hidden = !desk.state;
  part("resume").textContent = `Back to ${part("name").textContent}`;
  part(screen).focus({ preventScroll: true });
  if (screen === "home") computer?.listWorlds().catch(fail);
  else trouble.setAnswer(null);
}

/** @param {unknown} error */
function fail(error) {
  trouble.setAnswer(failureAnswer(error));
  part("trouble").scrollIntoView({ block: "nearest" });
}

/** A world that cannot be opened leaves the last one as it was.
 * @param {Asked} request @param {File[]} files */
async function open(request, files = []) {
  if (desk.state?.isUnsaved && !(await saving.mayLeave())) return;
  // A remedy that reads the seed anew stays on its task.
  const task = request.do === "open_seed" && !part("desk").hidden ? desk.task?.id : undefined;
  trouble.setAnswer(null);
  try {
    const large = files.find(({ size }) => size > setup.largestFile);
    if (large) throw new Error(`${large.name} is far too large to be a world.`);
    /** @type {EngineResult<WorldReply>} */
    const result = await session.change(request, "Opening the world", files);
    show("desk");
    desk.begin(result, task);
  } catch (error) {
    show("home");
    fail(error);
  }
}

/** @param {RemedyData} remedy @returns {boolean} */
function takesRemedy(remedy) {
  if (remedy.task !== "restore") return home.takesRemedy(remedy, () => show("home"));
  computer?.showBackups(String(remedy.options.world));
  return true;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const isTyping = event.target instanceof HTMLInputElement && event.target.type !== "checkbox";
  if (part("desk").hidden || isTyping || document.querySelector("dialog[open]")) return;
  const held = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.key.toLowerCase()}`;
  const action = {
    "/": () => desk.viewer.focusSearch(),
    "Ctrl+z": () => desk.step(event.shiftKey ? "redo" : "undo"),
    "Ctrl+y": () => desk.step("redo"),
    "Ctrl+s": () => saving.save(),
  }[held];
  if (!action) return;
  event.preventDefault();
  action();
}

part("leave").addEventListener("click", () => show(cameFrom));
part("find-seeds").addEventListener("click", () => show("seeds"));
part("leave-seeds").addEventListener("click", () => show("home"));
part("resume").addEventListener("click", () => show("desk"));
addEventListener("keydown", onKey);
addEventListener("beforeunload", (event) => desk.state?.isUnsaved && event.preventDefault());
performance.mark("first-screen");

computer?.listWorlds().catch(fail);
if (setup.firstRequest) open(setup.firstRequest);
session.ready
  .then(async () => {
    if (session.isIdle) await session.ask({ do: "warm_up" });
  })
  .catch(fail);
