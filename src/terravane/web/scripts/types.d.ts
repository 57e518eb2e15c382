/** What `terravane.web` gives a page. Positions are tiles, and colours are 0xRRGGBB. */

type Box = [left: number, top: number, right: number, bottom: number];
type Spoils = "nothing" | "underground" | "aether";

interface Point {
  x: number;
  y: number;
}

/** JSON, and the buffers that its planes name by number. Nothing writes to them. */
interface Parcel<Data> {
  data: Data;
  buffers: (ArrayBuffer | ArrayBufferView)[];
}

/** An unsigned number for each tile of a box, column by column. */
interface PlaneData {
  box: Box;
  buffer: number;
  bytes: 1 | 2 | 4;
}

/** The tiles that differ in name or colour, as parallel lists. Names are "" for none. */
interface Kinds {
  block: string[];
  wall: string[];
  liquid: string[];
  /** Negative where the background shows. */
  colour: number[];
  /** The same, for under a layer's marks. */
  muted: number[];
  /** Its number in `biomes`, from 1; or 0. */
  biome: number[];
}

/** Numbers into `kinds`. Kind 0 is a tile that was left out, or in an edit one that is unchanged. */
interface TerrainData {
  kinds: Kinds;
  plane: PlaneData;
}

/** A chest, a sign, or anything else that holds items or words. */
interface Holder extends Point {
  name: string;
  box: Box;
  items: [name: string, stack: number][];
  /** A sign's words. */
  text: string | null;
}

interface WorldData {
  name: string;
  width: number;
  height: number;
  spawn: Point;
  /** False for a seed, whose ground is only an outline. */
  hasTiles: boolean;
  terrain: TerrainData;
  /** The instruments' readings, and the colour behind the tiles, by column or by row. */
  compass: string[];
  depth: string[];
  layer: string[];
  backgrounds: { colour: number[]; muted: number[] };
  /** The columns and rows at which the instruments read a round number of feet. */
  ticks: Record<"x" | "y", [at: number, feet: number, text: string][]>;
  feetPerTile: number;
  biomes: { name: string; colour: number }[];
  npcs: (Point & { name: string })[];
  holders: Holder[];
  /** What a list of items may lack, or "". */
  itemsNote: string;
  /** False if the underground and the Aether were left out. */
  spoilers: boolean;
  /** The first row of the underground. */
  underground: number;
  /** `box` is what revealing it uncovers; until then all of `veil` stays covered. */
  aether: { box: Box; veil: Box } | null;
}

interface LegendEntry {
  text: string;
  /** One is a swatch, several are a ramp. */
  colours: number[];
}

interface MarkData {
  spoils: Spoils;
  legend: LegendEntry[];
}

interface ShadeMark extends MarkData {
  type: "shade";
  box: Box;
  /** Null where the whole box is shaded. */
  plane: PlaneData | null;
  colour: number;
  strength: number;
}

interface ChancesMark extends MarkData {
  type: "chances";
  name: string;
  /** From 0 to 255, for every `step`th tile. Its box counts those samples. */
  plane: PlaneData;
  step: number;
  colour: number;
  /** For each of those 256 values. */
  strengths: number[];
  words: string[];
  /** Above this row of each column, the strength is multiplied by `inTheSky`. */
  ground: PlaneData;
  inTheSky: number;
}

interface InfectionMark extends MarkData {
  type: "infection";
  strength: number;
}

interface DaysMark extends MarkData {
  type: "days";
  plane: PlaneData;
  last: number;
  bands: [first: number, last: number, colour: number][];
  strength: number;
  captions: string[];
}

interface OutlineMark extends MarkData {
  type: "outline";
  corners: [x: number, y: number][];
  colour: number;
}

interface RingMark extends MarkData, Point {
  type: "ring";
  box: Box;
  colour: number;
}

interface PinMark extends MarkData, Point {
  type: "pin";
  kind: string;
  name: string;
  label: string;
  colour: number;
  box: Box;
  day: number;
}

type Mark = ShadeMark | ChancesMark | InfectionMark | DaysMark | OutlineMark | RingMark | PinMark;

interface LayerData {
  title: string;
  focus: Box | null;
  /** How what lies under the marks differs from the world; null if it does not. */
  edit: TerrainData | null;
  /** The other side of a plan. */
  other: { side: "before" | "after"; edit: TerrainData | null } | null;
  marks: Mark[];
}

type CellData =
  | { type: "text"; text: string }
  | { type: "position"; text: string; x: number; y: number }
  | { type: "chance"; text: string; value: number; colour: number | null }
  | { type: "count"; text: string; value: number };

interface RowData {
  /** Its place among all the rows of its section, from 1. */
  number: number;
  cells: CellData[];
  details: string[];
  box: Box | null;
  kind: string;
  /** The tile by which it is judged to be covered. */
  at: Point | null;
}

interface SectionData {
  title: string;
  text: string[];
  columns: string[];
  rows: RowData[];
  /** Each has a figure for every day, from day 0. */
  chart: { name: string; colour: number; percents: number[] }[];
  numbered: boolean;
  mostShown: number | null;
  spoils: Spoils;
  /** How many rows are missing, for being spoilers. */
  leftOut: number;
}

interface RemedyData {
  /** Completes "To ...". */
  purpose: string;
  task: string | null;
  options: Record<string, unknown>;
  ask: string[];
}

interface NoticeData {
  level: "warning" | "note";
  text: string;
  remedies: RemedyData[];
  at: [x: number, y: number] | null;
}

interface AnswerData {
  headline: string;
  spoils: Spoils;
  sections: SectionData[];
  notices: NoticeData[];
}

/** What the player has chosen to see. */
interface Choices {
  underground: boolean;
  aether: boolean;
  /** False for the map in its own colours. */
  overlay: boolean;
  /** Of a plan; null for the side that the layer marks. */
  side: "before" | "after" | null;
  /** Null for the last. */
  day: number | null;
}

/** The middle tile, and pixels per tile. A zoom of 0 shows the whole world. */
interface Pose extends Point {
  zoom: number;
}

/** Something to drag along row `y`, between two columns. */
interface Handle extends Point {
  id: string;
  name: string;
  least: number;
  most: number;
  /** It is drawn this many columns from its value. */
  shift?: number;
  colour: number;
}

interface Hit extends Point {
  box: Box;
  detail: string;
  holder?: Holder;
}

/** The hits of a search, and for a search of tiles which kinds matched. */
interface Found {
  name: string;
  hits: Hit[];
  current: number;
  kinds: Uint8Array | null;
}
