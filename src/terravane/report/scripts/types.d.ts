/** What `report/page.py` writes into the page. */

/** A parcel whose buffers are still deflated, each in an element of the page. */
interface FrozenParcel<Data> {
  data: Data;
  buffers: { bytes: 1 | 2 | 4; strips: [element: number, length: number][] }[];
}

interface ReportTab {
  id: string;
  title: string;
  views: { name: string; answer: AnswerData; layer: FrozenParcel<LayerData> | null }[];
  /** The forecast's views in which the V of this tab cannot come. */
  ruledOutBy: number[];
}

interface ReportData {
  world: FrozenParcel<WorldData>;
  tabs: ReportTab[];
}
