/** What the library writes into the page. Positions are tiles, and colours are 0xRRGGBB. */

type Box = [left: number, top: number, right: number, bottom: number];
type View = "forecast" | "sample" | "infection" | "spread" | "quarantine" | "terrain";

interface Point {
  x: number;
  y: number;
}

interface Place extends Point {
  /** Also the name of the switch that shows it. */
  kind: string;
  name: string;
  box: Box;
  /** The biome that threatens it, or 0. */
  threat: number;
  /** The chance of that, in words. */
  chance: string;
}

interface Npc extends Point {
  name: string;
}

/** A chest, a sign, or anything else that holds items or words. */
interface Holder extends Point {
  name: string;
  box: Box;
  items: [name: string, stack: number][];
  text: string | null;
}

/** The distinct tiles, as parallel lists. The plane of tiles holds indices into them. */
interface Kinds {
  /** Indices into `names`, in which 0 is none. */
  block: number[];
  wall: number[];
  liquid: number[];
  names: string[];
  /** Negative where the background shows. */
  colour: number[];
  biome: number[];
}

interface Caption extends Point {
  text: string;
}

interface ReportData {
  width: number;
  height: number;
  /** The instruments' readings, and the colour behind the tiles, by column or by row. */
  compass: string[];
  depth: string[];
  layer: string[];
  backgrounds: number[];
  /** The columns and rows at which the instruments read a round number of feet. */
  ticks: { axis: "x" | "y"; at: number; feet: number; text: string }[];
  feetPerTile: number;
  /** Numbered from 1; the first entry stands for none. */
  biomes: { name: string; colour: number }[];
  hallow: number;
  evil: number;
  evilName: string;
  kinds: Kinds;
  /** False for a seed, whose ground is only an outline. */
  hasTiles: boolean;
  places: Place[];
  npcs: Npc[];
  holders: Holder[];
  /** The first row of the underground, and whether the file holds what lies there. */
  underground: { top: number; included: boolean };
  /** `box` is what revealing it uncovers; until then all of `veil` stays covered. */
  aether: { box: Box; protected: Box; veil: Box | null } | null;
  zones: { name: string; box: Box }[];
  /** Chances are sampled every `step` tiles. There is a plane, and captions, for each choice. */
  forecast: { step: number; captions: Caption[][]; tossUp: boolean } | null;
  hasSample: boolean;
  /** The Dryad's percentage for each biome on each day. */
  spread: { days: number; dryad: { biome: number; percents: number[] }[] } | null;
  quarantine: {
    /** Round the protected area. */
    box: Box;
    /** What each value in the plane of works stands for. */
    works: { name: string; colour: number; opacity: number }[];
  } | null;
  /** Barriers, and the stripes of a V that has landed. */
  outlines: { view: View; corners: [x: number, y: number][]; biome: number }[];
}

interface State {
  view: View;
  scenario: number;
  after: boolean;
  day: number;
  /** The kinds of marker that are switched on. */
  marks: Set<string>;
  underground: boolean;
  aether: boolean;
  selected: Place | null;
  found: Found | null;
}

/** The hits of a search, and for a search of tiles which kinds matched. */
interface Found {
  name: string;
  hits: Hit[];
  current: number;
  kinds: Uint8Array | null;
}

interface Hit extends Point {
  box: Box;
  detail: string;
  holder?: Holder;
}

/** A tile's colour as 0xAARRGGBB. */
type Painter = (x: number, y: number) => number;

/** What a view lays over the terrain. */
interface Overlay {
  painter: Painter;
  /** Differs whenever the painter's colours do. */
  look: string;
  /** It gives nothing away, and so lies on top of the covers. */
  onTop?: boolean;
  /** It fades as the player zooms in, to show the tiles in their own colours. */
  fades?: boolean;
}
