// What the page and the server say to each other. `docs/workbench-server.md` lists the routes.

/** A symbol, a Boolean or a number. A date, a time, or an integer past 2^53 comes as a string. */
export type Value = string | number | boolean;
/**
 * Values in their written order. Past 1,000 integers, runs stand for those between their ends. So they
 * do past 12 values with a unit, and then they have a `count`.
 */
export type Domain = (Value | { from: Value; to: Value; count?: number | string })[];
export type Point = [number, number];

/** All that a user has made. The page owns it, so the server may forget it at any time. */
export interface Draft {
  /** A file name, whose extension hints at the format. */
  name: string;
  /** `null` stands for the file that the server was started with, where that is too long to send. */
  text: string | null;
  /** The text of each data file, by its name. */
  data: Record<string, string>;
  /** Positions by the nodes' keys. They take precedence over those in the text. */
  places: Record<string, Point>;
}

export interface Message {
  message: string;
  help?: string;
  file?: string;
  /** From 1. The column and the length count characters. */
  line?: number;
  column?: number;
  length?: number;
}

export interface Variable {
  /** Unique among the nodes, and the same after an edit elsewhere. */
  key: string;
  /** For people: `room 1`, `q[3]`. */
  name: string;
  /** For a rule: in backticks where it needs them. */
  reference: string;
  kind: "integer" | "boolean" | "symbol" | "measure";
  domain: Domain;
  /** The position in the text. */
  position: Point | null;
  /** The domain as an edit would give it, or `null` for a member of an array. */
  written: string | null;
  /** Whether a model declares it alone, so that `at` can hold its position. */
  isPlaceable: boolean;
}

export interface Rule {
  key: string;
  /** As the steps call it. */
  name: string;
  /** The rule with its variables filled in, cut short if it is long. */
  text: string;
  label: string | null;
  line: number;
  /** The variables that it has an arc to, in the engine's order. */
  scope: number[];
  isWish: boolean;
  /** What breaking a wish costs, in its unit. */
  weight: string | null;
  position: Point | null;
  /** The rule without its label, as an edit would give it, or `null` if it is repeated. */
  written: string | null;
}

/** A sudoku's variables go by rows. A queen's variable is a row, and `columns` are the values. */
export type Board =
  | { kind: "sudoku"; size: number; clues: number[]; drawing?: BoardDrawing }
  | { kind: "queens"; columns: Value[] };

/** Of a variant sudoku, without digits. The margin is in cells, and `rules` names those that it cannot show. */
export interface BoardDrawing {
  svg: string;
  margin: number;
  regions: (number | null)[];
  rules: string;
}

export interface Network {
  variables: Variable[];
  rules: Rule[];
  board: Board | null;
}

export interface View {
  /** What the other routes call the problem, for as long as the server keeps it. */
  problem: string;
  format: "model" | "xml" | "csp" | "cnf" | "fzn" | "sudoku";
  title: string;
  description: string;
  variables: number;
  rules: number;
  /** Whether it has an objective or a wish. */
  isOptimised: boolean;
  /** `null` if the problem is too large to draw. */
  network: Network | null;
  warnings: Message[];
}

export interface Sample {
  name: string;
  description: string;
  variables?: number;
  rules?: number;
}

export interface LocalMethod {
  algorithm: string;
  walkProbability?: number;
  tabuTenure?: number;
  temperature?: number;
  cooling?: number;
  population?: number;
  mutation?: number;
  restartInterval?: number;
  /** The moves after which it gives up. */
  moves?: number;
}

/** The names are those of `arcwise trace`, and so is the default for whatever is left out. */
export interface Method extends LocalMethod {
  varOrder?: string;
  valueOrder?: string;
  seed?: number;
}

/** What the user did by hand, once `at` steps had been taken. */
export type Action = { at: number } & Choice;
export type Choice =
  | { kind: "select"; rule: number; variable: number }
  /** Each value is its plain text, or `LOW..HIGH` for integers. */
  | { kind: "split"; variable: number; values: string[] }
  | { kind: "abandon" };

export interface ArcName {
  rule: number;
  variable: number;
}

/** Of an implication graph. Its causes come before it, and the last is the conflict. */
export interface GraphNode {
  fact: string;
  level: number;
  decision: boolean;
  causes: number[];
  rule: number | null;
  reason: string | null;
  /** Whether the learned clause has its negation. */
  learned: boolean;
}

/** An event of `arcwise trace --json`. */
export interface Step {
  kind:
    | "revise"
    | "dead-end"
    | "consistent"
    | "split"
    | "backtrack"
    | "solution"
    | "exhausted"
    | "start"
    | "move"
    | "stay"
    | "restart"
    | "gave-up"
    | "generation"
    | "tabulate"
    | "join"
    | "project"
    | "extend"
    | "decide"
    | "propagate"
    | "conflict"
    | "learn"
    | "backjump";
  depth: number;
  sentence: string;
  rule?: { index: number; name: string };
  variable?: { index: number; name: string };
  removed?: Domain;
  domain?: Domain;
  requeued?: ArcName[];
  exact?: boolean;
  from?: Value;
  to?: Value;
  conflicts?: number;
  /** By the variables' references. */
  values?: Record<string, Value>;
  domains?: { variable: number; domain: Domain }[];
  table?: { name: string; headers: string[]; rows: string[][]; total: number };
  graph?: GraphNode[];
  clause?: string[];
  /** Not in `trace`: the hard rules that this step of local search broke or mended, if any. */
  flipped?: number[];
}

/** Variables and rules go by their indices. A text that is not a model becomes one first. */
export type Edit =
  | { kind: "convert" }
  | { kind: "forget-places" }
  | { kind: "add-variable"; name: string; domain: string; position: Point }
  | { kind: "change-variable"; variable: number; name: string; domain: string }
  | { kind: "place-variable"; variable: number; position: Point }
  | { kind: "remove-variable"; variable: number }
  | { kind: "add-rule"; text: string; label: string }
  | { kind: "change-rule"; rule: number; text: string; label: string }
  | { kind: "remove-rule"; rule: number }
  /** A sudoku in any layout that `arcwise sudoku` reads. */
  | { kind: "puzzle"; text: string }
  /** The digits of a variant sudoku, by rows, with 0 for a blank. */
  | { kind: "givens"; digits: number[] };

export interface Answer {
  status: "SATISFIABLE" | "UNSATISFIABLE" | "OPTIMUM FOUND" | "UNKNOWN";
  /** Whether the search, and for a conflict its shrinking, was finished. */
  complete: boolean;
  seconds: number;
  objective: number | string | null;
  bound: number | string | null;
  /** Each goal in its order, as text in its unit. */
  goals: { value: string; bound: string | null; isProved: boolean }[];
  /** The solution as `arcwise solve` prints it, after its board if it encodes a sudoku. */
  text: string | null;
  /** Whether `text` is whole. A very long one is cut at the end of a line. */
  isWhole: boolean;
  /** Each variable's value, if the network is drawn. */
  values: Value[] | null;
  /** With `named`: every value by its variable's name, as `arcwise solve --json` gives a solution. */
  solution?: unknown;
  /** With `report`. `isShown`: the model has `show` tables. The files are in base 64. */
  report?: {
    html: string;
    isShown: boolean;
    files: { kind: "csv" | "xlsx" | "html"; table: string | null; bytes: string }[];
  };
  /** The wishes that the solution breaks, or with `max` the constraints. */
  broken: Culprit[];
  /** Rules that cannot hold together. `reason` speaks for an empty list. */
  conflict: Culprit[] | null;
  reason: string | null;
  /** The numbers of a conflict that is a counting argument. */
  shortfall?: { sentence: string };
  /** Rules whose removal leaves a solution. */
  repair: Culprit[] | null;
  /** The length of each of those lists before it was cut short. */
  totals: { broken: number; conflict: number; repair: number };
}

export interface Culprit {
  rule: number;
  line: number;
  name: string;
}

export interface Reduction {
  line: number;
  /** The line's relation, and its variables' indices with position 0 last. */
  relation: number;
  variables: number[];
  steps: { variable: number; value: boolean; relation: number }[];
  /** The simplest formula of what is left, in the variables' names. */
  formula: string;
}

/** A request that cannot be met is answered with this. `isGone`: open the problem again. */
export interface Refusal {
  errors: Message[];
  isGone?: boolean;
}

/** Each route under `/api/` takes a POST of the first type, and answers with the second or a refusal. */
export interface Routes {
  start: [
    { brief?: boolean },
    {
      given: Draft | null;
      /** It changes with the given file's name or content, and with nothing else. */
      fingerprint: string;
      samples: Sample[];
      limits: {
        textBytes: number;
        seconds: number;
        steps: number;
        tableRows: number;
        reducedRules: number;
      };
      /** Each algorithm of local search, with its default for every parameter that it uses. */
      local: LocalMethod[];
    },
  ];
  sample: [{ name: string }, { draft: Draft }];
  /** Files as they were saved, in base 64: one problem or sudoku, any data files, or both. Data alone gets the names that `draft` knows it by. */
  import: [
    { files: { name: string; bytes: string }[]; draft?: Draft },
    { draft: Draft | null; data: Record<string, string>; notes: string[] },
  ];
  /** A text without any statement is the empty problem. */
  open: [{ draft: Draft }, { view: View }];
  edit: [{ draft: Draft; edit: Edit }, { draft: Draft; view: View }];
  export: [
    { draft: Draft; to: "model" | "xml" | "csp" | "cnf" },
    { text: string; notes: string[] },
  ];
  /** Up to `count` steps after the first `from`, and the queue before any step. */
  steps: [
    { problem: string; method: Method; actions: Action[]; from: number; count: number },
    { steps: Step[]; isLast: boolean; queue?: ArcName[] },
  ];
  /** Whether a rule holds for each row of its variables' values, the last running fastest. */
  table: [{ problem: string; rule: number }, { cells: boolean[] }];
  /** Runs with the seeds from `seed` up: all of them, or as many as fit a moment, and at least one. */
  batch: [
    { problem: string; method: LocalMethod; seed: number; runs: number },
    { runs: { moves: number; seconds: number; isSolved: boolean }[] },
  ];
  /** `report` is the title of one. */
  solve: [
    {
      problem: string;
      job: string;
      seconds: number;
      max: boolean;
      report?: string;
      named?: boolean;
    },
    Answer,
  ];
  /** How far a running job's optimisation has come, with its curve. It is empty before there is news. */
  progress: [
    { job: string },
    { sentence?: string; objective?: string | null; bound?: string | null; html?: string | null },
  ];
  /** A workbook, in base 64, from the text that a draft holds for one. */
  workbook: [{ text: string }, { bytes: string }];
  count: [
    { problem: string; job: string; seconds: number },
    { count: string; complete: boolean; seconds: number },
  ];
  /** Makes that job answer at once with what it has. */
  stop: [{ job: string }, object];
  reduce: [{ problem: string; values: (boolean | null)[] }, { constraints: Reduction[] }];
}
