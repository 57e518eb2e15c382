/** Lays out any answer. It adds no words but those for what is covered or folded away. */

import { spanning } from "web/boxes.js";
import { chartOf } from "web/chart.js";
import { button, keyed, make } from "web/dom.js";
import { icon } from "web/shapes.js";
import { grouped } from "web/words.js";

/** @typedef {"underground" | "aether"} Cover */
/** @typedef {{has: (row: RowData) => boolean, set: (row: RowData, done: boolean) => void}} Ticks */

const COVER_NAMES = { underground: "the underground", aether: "the Aether" };

export class Panel {
  /** The headline and the warnings. */
  lead = Object.assign(make("div", "lead"), { ariaLive: "polite" });
  /** The sections and the notes. */
  details = make("div", "details");
  /** @type {AnswerData | null} */
  #answer = null;
  /** @type {Set<SectionData>} */
  #unfolded = new Set();
  #revealed = "";
  /** @type {Ticks | null} */
  #ticks = null;
  #viewer;
  #onRemedy;

  /**
   * @param {HTMLElement} element It is given `lead` and `details`, which a host may place apart.
   * @param {import("web/viewer.js").Viewer} viewer Where rows fly, and whose covers hold here too.
   * @param {{onRemedy?: (remedy: RemedyData) => void}} host Without that, no remedy is offered.
   */
  constructor(element, viewer, { onRemedy } = {}) {
    this.#viewer = viewer;
    this.#onRemedy = onRemedy;
    element.replaceChildren(this.lead, this.details);
    viewer.addEventListener("change", () => this.#reveals() === this.#revealed || this.#layOut());
  }

  /** @param {AnswerData | null} answer
   * @param {Ticks | null} ticks With these, numbered rows are steps that can be ticked off. */
  setAnswer(answer, ticks = null) {
    this.#ticks = ticks;
    this.#answer = answer;
    this.#unfolded.clear();
    this.#layOut();
    this.details.scrollTop = 0;
  }

  #reveals() {
    return ["underground", "aether"]
      .map((spoils) => this.#viewer.hiding(/** @type {Cover} */ (spoils), null))
      .join();
  }

  #layOut() {
    const answer = this.#answer;
    const hadFocus = [this.lead, this.details].find((part) =>
      part.contains(document.activeElement),
    );
    this.#revealed = this.#reveals();
    this.lead.replaceChildren();
    this.details.replaceChildren();
    const cover = answer && this.#viewer.hiding(answer.spoils, null);
    if (cover) {
      const words = `No spoilers: ${COVER_NAMES[cover]} stays hidden until you ask.`;
      this.lead.append(make("p", "headline", words), this.#revealButton(cover));
    } else if (answer) {
      // A note that is only a button is a next step, which belongs by the answer.
      const notices = (/** @type {boolean} */ leads) =>
        answer.notices
          .filter(({ level, text }) => (level === "warning" || !text) === leads)
          .flatMap((notice) => this.#notice(notice));
      this.lead.append(make("p", "headline", answer.headline), ...notices(true));
      const sections = answer.sections.flatMap((section) => this.#section(section));
      this.details.append(make("div", "sections", ...sections));
      const notes = notices(false);
      if (notes.length) this.details.append(make("section", "notes", ...notes));
    }
    // The button that was pressed is gone, and the keyboard must not start again from the top.
    if (hadFocus) Object.assign(hadFocus, { tabIndex: -1 }).focus({ preventScroll: true });
  }

  /** @param {Cover} cover */
  #revealButton(cover) {
    const reveal = () => this.#viewer.choose({ [cover]: true });
    return button("action", `Show ${COVER_NAMES[cover]}`, reveal);
  }

  /** @param {NoticeData} notice */
  #notice({ level, text, remedies, at }) {
    const onRemedy = this.#onRemedy;
    const actions = (onRemedy ? remedies : []).map((remedy) => {
      const purpose = remedy.purpose[0].toUpperCase() + remedy.purpose.slice(1);
      return button("action", purpose, () => onRemedy?.(remedy));
    });
    if (at) {
      const tile = { x: at[0], y: at[1] };
      actions.unshift(button("action", "Show where", () => this.#uncover(spanning(tile, tile))));
    }
    if (!text && !actions.length) return [];
    return [
      make(
        "p",
        text ? `notice ${level}` : "notice bare",
        text && make("span", "", text),
        ...actions,
      ),
    ];
  }

  /** @param {SectionData} section */
  #section(section) {
    const { title, text, rows, spoils, mostShown, leftOut } = section;
    const hiding = (/** @type {Point | null} */ at) => this.#viewer.hiding(spoils, at);
    if (spoils === "aether" && hiding(null)) return [];
    const open = rows.filter((row) => !hiding(row.at));
    const shown = this.#unfolded.has(section) ? open : open.slice(0, mostShown ?? open.length);
    // Sentences that introduce rows tell no more than how many there are.
    const textCover = rows.length || leftOut ? null : hiding(null);
    const element = make(
      "section",
      "",
      title && make("h2", "", title),
      ...(textCover ? [] : text.map((sentence) => make("p", "", sentence))),
      section.chart.length > 0 && chartOf(section.chart),
      shown.length > 0 && this.#table(section, shown),
    );
    if (shown.length < open.length) {
      const unfold = () => {
        this.#unfolded.add(section);
        this.#layOut();
      };
      element.append(button("action", `Show ${grouped(open.length - shown.length)} more`, unfold));
    }
    for (const cover of /** @type {const} */ (["underground", "aether"])) {
      const count = rows.filter((row) => hiding(row.at) === cover).length;
      if (!count && textCover !== cover) continue;
      const where = cover === "aether" ? "under the Aether's cover" : "covered";
      const words = count
        ? `${grouped(count)} ${count === 1 ? "is" : "are"} ${where}.`
        : "Covered.";
      element.append(make("p", "held-back", words, this.#revealButton(cover)));
    }
    if (leftOut)
      element.append(make("p", "held-back", `${grouped(leftOut)} left out: no spoilers.`));
    return [element];
  }

  /** @param {SectionData} section @param {RowData[]} rows */
  #table({ columns, numbered }, rows) {
    const marked = numbered || rows.some((row) => row.kind);
    const span = Math.max(...rows.map((row) => row.cells.length));
    const types = columns.map((_, n) => rows.map((row) => row.cells[n]).find((c) => c?.text)?.type);
    const headings = columns.map((name, number) => make("th", types[number] ?? "", name));
    const head = make("thead", "", make("tr", "", marked && make("td", "mark"), ...headings));
    const table = make("table", columns.length ? "headed" : "", columns.length > 0 && head);
    for (const row of rows) {
      const cells = row.cells.map((cell, number) => cellOf(cell, columns[number]));
      const mark = make("td", "mark", numbered ? `${row.number}.` : row.kind && icon(row.kind));
      const body = table.appendChild(make("tbody", "", make("tr", "", marked && mark, ...cells)));
      if (numbered && this.#ticks) mark.replaceChildren(tickOf(row, this.#ticks));
      if (row.details.length) {
        const list = make("ul", "", ...row.details.map((detail) => make("li", "", detail)));
        const under = Object.assign(make("td", "", list), { colSpan: span });
        body.append(make("tr", "under", marked && make("td", "mark"), under));
      }
      if (row.box && cells.length) this.#link(body, cells[0], row.box);
    }
    return table;
  }

  /** The whole row takes a click; its first cell is the button that the keyboard reaches.
   * @param {HTMLElement} row @param {HTMLElement} first @param {Box} box */
  #link(row, first, box) {
    first.append(Object.assign(make("button", "", ...first.childNodes), { type: "button" }));
    row.className = "place";
    row.addEventListener("click", () => {
      for (const other of this.details.querySelectorAll(".place")) {
        other.ariaCurrent = String(other === row);
      }
      if (this.#ticks) this.#uncover(box);
      else this.#viewer.flyTo(box);
    });
  }

  /** Goes to a place that the player must see, even if it is underground. @param {Box} box */
  #uncover(box) {
    const cover = this.#viewer.hiding("underground", { x: box[0], y: box[3] - 1 });
    if (cover === "underground") this.#viewer.choose({ underground: true });
    this.#viewer.flyTo(box);
  }
}

/** @param {RowData} row @param {Ticks} ticks */
function tickOf(row, ticks) {
  const ariaLabel = `Step ${row.number} is done`;
  const box = Object.assign(make("input", ""), { type: "checkbox", ariaLabel });
  box.checked = ticks.has(row);
  box.addEventListener("change", () => ticks.set(row, box.checked));
  const label = make("label", "tick", box, `${row.number}.`);
  label.addEventListener("click", (event) => event.stopPropagation());
  return label;
}

/** @param {CellData} cell @param {string | undefined} column */
function cellOf(cell, column) {
  // A position ends with its tile in brackets, which matters less than the readings.
  const [main, aside] = cell.type === "position" ? cell.text.split(/(?= \()/) : [cell.text];
  const element = make(
    "td",
    cell.type,
    make("span", "", main),
    aside && make("span", "quiet", aside),
  );
  if (column && cell.text) element.dataset.column = column;
  if (cell.type === "chance") {
    keyed(element, cell.colour).style.setProperty("--share", `${100 * cell.value}%`);
    element.classList.toggle("nil", cell.value < 0.005);
  }
  return element;
}
