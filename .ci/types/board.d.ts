// The data of `engine/render/frames.py` and `walkthrough.py`, and what a board asks of its host.

type Words = Record<string, string>;
type Action = [name: string, ...values: unknown[]];

interface Scene {
  html: string;
  steps: Record<string, number | null>;
  rows?: Record<string, string[]>;
}

interface Traveller {
  route: number[];
  weight: number;
  label: string;
}

interface Manner {
  pace: "whole" | "lines" | "asking";
  listing: "" | "words" | "python";
  all_scores: boolean;
}

interface View {
  scene: string;
  focus: number | null;
  marks: Record<string, number[]>;
  whole: boolean;
  travellers: Traveller[];
  overview?: string;
  place?: number[] | null;
  caption: string;
}

interface Frame {
  title: string;
  where: string;
  outline: string;
  aside: string;
  body: string;
  picture: string;
  plane: string;
  slots: string[][];
  task: string | null;
  listing: string | null;
  scenes: string[];
  views: View[];
  before: View[];
  after: View[];
  unanswered: Partial<Pick<Frame, "title" | "where" | "aside" | "picture">>;
  outlook: string;
  earlier: number;
  later: number;
}

interface BoardData {
  deck: string;
  first: number;
  length: number;
  step?: number;
  manner?: Manner;
  frames: Record<number, Frame>;
  scenes: Record<string, Scene>;
  words: Words;
  layout: string;
  language: string;
}

interface Host {
  moved(board: Board): void;
  act(action: Action): void;
  presented?(): void;
  unfolds?(): boolean;
}

interface Walkthrough {
  chapters: (Pick<BoardData, "layout" | "first" | "length" | "frames"> & { name: string; clicks: Record<string, Scene["steps"]> })[];
  scenes: Record<string, Omit<Scene, "steps">>;
  words: Words;
}
