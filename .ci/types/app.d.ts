// What Streamlit and `pages/common` hand to the scripts.

declare const BASE_PATH: string;

interface Window {
  chalktree: object;
}

interface Component<Data = unknown> {
  data: Data;
  parentElement: HTMLElement;
  setStateValue(name: string, value: unknown): void;
  setTriggerValue(name: string, value: unknown): void;
}

// `board.py` and `study_widgets.py`.

interface Exchange {
  page: string;
  moves: number;
  unfinished: boolean;
  linked: boolean;
  code: string | null;
}

type BoardComponent = Component<BoardData & Exchange>;
type TreesComponent = Component<{ views: (View & Scene)[]; words: Words; height: number }>;
type DialComponent = Component<{ name: string; value: number; most: number; strip: string }>;

// `keeper.py`, `seat.py` and `engine/lesson/keeping.py`.

interface Stub {
  digest: string;
  fits: boolean;
}

interface Outline extends Record<"table" | "validation" | "test" | "new_rows", Stub | null> {
  version: number;
  settings: { rounds: object; steps: Record<string, number>; [name: string]: unknown };
  decided: unknown;
}

interface Moment {
  outline: Outline;
}

interface Tab {
  era?: string;
  key?: string;
  lesson?: Outline;
  past?: Moment[];
  future?: Moment[];
}

type News = { number: number } & (
  | { kind: "leave"; key: string; lesson: Outline }
  | { kind: "replace" | "remove"; key: string }
  | { kind: "forget" }
  | { kind: "download"; order: string; name: string }
);

interface KeeperData {
  ticket: string;
  news: News[];
  language: string;
  question?: { id: string; tables: string[] | null };
  key?: string;
  lesson?: Outline;
  page?: string;
  query?: string;
}

interface HistoryData {
  words: Words;
  past?: Moment[];
  future?: Moment[];
}

// `pages/learn.py` and `engine/render/path.py`.

interface PathFrame extends Frame {
  control?: string;
  reply?: string;
  replies?: Partial<PathFrame>[];
}

interface PathScreen {
  chapter: string;
  number: number;
  name: string;
  kind: "tell" | "try" | "slide" | "guess" | "check" | "door";
  right: number | null;
  start: number;
}

interface PathData extends BoardData {
  answers: Record<string, number[]>;
  contents: { screens: PathScreen[]; chapters: Words; words: Words };
}
