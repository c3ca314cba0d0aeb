// Generated from `scene.py` by `python -m tests.app.ui.browser.scene_types`.

export type Reason = "no_seat" | "wrong_code" | "other_tab" | "new_code" | "too_fast";

export type Part = LinesPart | TablePart | ChoicesPart | BoardsPart | FieldsPart | EntryPart | QrPart | CodePart | CommandsPart | RadarPart | SumPart | FilesPart;

export type LinesPart = {
  kind: "lines";
  lines: Text[];
  heading?: string;
};

export type Text = {
  text: string;
  tone: "accent" | "bad" | "good" | "muted" | "primary" | "text";
  turn?: number | null;
  loud?: boolean;
  keys?: string;
};

export type TablePart = {
  kind: "table";
  columns: string[];
  rows: TableRow[];
  names?: number | null;
  heading?: string;
};

export type TableRow = {
  cells: string[];
  tone: "accent" | "bad" | "good" | "muted" | "primary" | "text";
  loud?: boolean;
  button?: Button | null;
  downloads?: Button[];
};

export type Button = {
  name: string;
  label: string;
  enabled: boolean;
  keys?: string[];
  icon?: string;
  note?: string;
  primary?: boolean;
  on?: boolean | null;
  beside?: Button | null;
  boards?: Board[];
};

export type Board = {
  id: string;
  title: string;
  rows: string[];
  columns: number;
  chart: Record<string, string>;
  meanings: Record<string, string>;
  labels: Record<string, string>;
  heat: Record<string, number>;
  glowing: string[];
  hulls: Hull[];
  cursor: string | null;
  selected: string[];
  marked: string[];
  guessed: string[];
  doubted: string[];
  last: string[];
  wrong: string[];
  caption: string;
  fleet_shown: boolean;
  use?: "" | "aim" | "place" | "try";
  active?: boolean;
  armed?: boolean;
  ours?: boolean;
  salvos?: number;
  hits?: number;
  held?: number | null;
  misplaced?: number[];
  roster?: ShipState[] | null;
};

export type Hull = {
  row: number;
  column: number;
  length: number;
  down: boolean;
  shape: string;
  sunk: boolean;
};

export type ShipState = {
  name: string;
  shape: string;
  marks: string[];
};

export type ChoicesPart = {
  kind: "choices";
  buttons: Button[];
  heading?: string;
};

export type BoardsPart = {
  kind: "boards";
  boards: Board[];
  heading?: string;
};

export type FieldsPart = {
  kind: "fields";
  fields: Input[];
  heading?: string;
};

export type Input = {
  name: string;
  label: string;
  value: string;
  placeholder: string;
  choices?: string[] | null;
  note?: string;
  detail?: boolean;
};

export type EntryPart = {
  kind: "entry";
  input: Input;
  heading?: string;
};

export type QrPart = {
  kind: "qr";
  rows: string[];
  heading?: string;
};

export type CodePart = {
  kind: "code";
  text: string;
  heading?: string;
};

export type CommandsPart = {
  kind: "commands";
  commands: string[];
  heading?: string;
};

export type RadarPart = {
  kind: "radar";
  heading?: string;
};

export type SumPart = {
  kind: "sum";
  lines: SumLine[];
  conclusion: string;
  holds: boolean | null;
  heading?: string;
};

export type SumLine = {
  label: string;
  value: string;
  is_number: boolean;
  compared: boolean;
};

export type FilesPart = {
  kind: "files";
  most_of_one: number;
  most_in_all: number;
  heading?: string;
};

export type Scene = {
  screen: "battle" | "cheat" | "closed" | "hall" | "handover" | "lobby" | "menu" | "placing" | "replay" | "result" | "sheet" | "verdict" | "watch" | "ways";
  id?: string;
  moment?: string;
  match?: string;
  title?: string;
  names?: string[];
  badges?: Text[];
  back?: Button | null;
  tools?: Button[];
  actions?: Button[];
  matches?: Button[];
  headline?: Text | null;
  outcome?: "" | "defeat" | "victory";
  prompt?: Text[];
  log?: Text[];
  boards?: Board[];
  blocks?: Part[];
  notices?: Part[];
  dialog?: Dialog | null;
  focus?: Focus | null;
  clock?: Clock | null;
  ledger?: LedgerLine[] | null;
  chat?: Chat | null;
  slider?: Slider | null;
  salvo?: boolean;
  clears?: boolean;
  download?: boolean;
  wide?: boolean;
  trust?: string;
  away?: string;
  over?: boolean;
  rings?: number;
  muted?: boolean | null;
  still?: boolean;
};

export type Dialog = {
  title: string;
  blocks: Part[];
  dismiss: Button;
  actions?: Button[];
};

export type Focus = {
  name: string;
  request: number;
};

export type Clock = {
  whose: string;
  spent: number;
  limit: number | null;
  running: boolean;
  ours: boolean;
};

export type LedgerLine = {
  number: number;
  hits: number;
  sunk: string[];
  current: boolean;
  doubted: boolean;
};

export type Chat = {
  most: number;
  openings: number;
  words: string;
};

export type Slider = {
  at: number;
  end: number;
  label: string;
};
