/** What `page.py` and `workspace.py` give the page. */

type Values = Record<string, unknown>;
type Asked = { do: string } & Values;

interface ControlData {
  name: string;
  kind:
    | "choice"
    | "several"
    | "switch"
    | "number"
    | "text"
    | "areas"
    | "spot"
    | "column"
    | "dice"
    | "world";
  label: string;
  choices: [value: unknown, label: string][];
  default: unknown;
  hint: string;
  place: "front" | "more" | "remedy";
  required: boolean;
  shared: boolean;
}

interface TaskData {
  id: string;
  group: string;
  title: string;
  about: string;
  controls: ControlData[];
  apply: string;
  checklist: boolean;
  reveals: ("underground" | "aether")[];
}

interface SystemData {
  name: string;
  advice: string;
  folders: { name: string; path: string; modded: boolean }[];
}

interface Setup {
  host: "file" | "local";
  firstRequest: Asked | null;
  largestFile: number;
  seedControls: ControlData[];
  searchControls: ControlData[];
  systems: SystemData[];
}

interface State {
  about: string[];
  /** For the names of pictures and reports. */
  stem: string;
  id: number;
  /** False for a seed. */
  isFile: boolean;
  isOnDisk: boolean;
  isModded: boolean;
  edits: string[];
  undone: string[];
  isUnsaved: boolean;
}

interface WorldReply {
  world: WorldData;
  tasks: TaskData[];
  firstTask: string;
  state: State;
}

interface AskReply {
  answer: AnswerData;
  layer: LayerData;
  handles: Handle[];
  /** The values that were left to chance. */
  rolled: Values;
  canApply: boolean;
}

interface SavedReply {
  answer: AnswerData;
  state: State;
  /** Of a download. */
  name: string;
}

interface SearchStep {
  /** Since the last step. */
  found: [seed: string, why: string][];
  game: string;
  words: string;
  hasEnded: boolean;
}

interface ListedWorld {
  name: string;
  file: string;
  source: string;
  last_played: string;
  error: string | null;
  size?: string;
  evil?: string;
  hardmode?: boolean;
}

interface BackupsReply {
  answer: AnswerData;
  backups: { file: string; readable: boolean }[];
}
