// The JSON that the Go handlers beside this file take and return.

declare namespace Api {
  type None = Record<string, never>;
  type Call<Input, Result, Progress = never> = { input: Input; result: Result; progress: Progress };

  interface Calls {
    status: Call<None, Status>;
    "laugh/examples": Call<None, { examples: Example[]; audience: Group[] }>;
    "laugh/transcribe": Call<Upload, Cue[]>;
    "laugh/play": Call<Speech, Verdict, { line: Line; total: number }>;
    chat: Call<{ message: string; history: Turn[] }, Reply, ChatEvent>;
    ask: Call<{ state: string; questions: Field[] }, Answered>;
    "table/inspect": Call<{ file: Upload; sheet: string }, TableShape>;
    "table/answer": Call<TableJob, AnsweredTable, { done: number; row?: PreviewRow }>;
    ledger: Call<None, Dashboard>;
    "ledger/unsure": Call<{ skip: number }, Decision[]>;
    "ledger/label": Call<{ id: string; index: number; outcome: number }, None>;
    settings: Call<None, Settings>;
    "settings/model": Call<{ provider: string; model: string }, None>;
    "settings/default": Call<None, None>;
    "settings/login": Call<{ provider: string; key: string }, None>;
    "settings/logout": Call<{ provider: string }, None>;
    "settings/keep": Call<{ keep_text: boolean }, None>;
  }

  type Failure = { message: string; model?: boolean };
  type ReplyLine<C extends Call<unknown, unknown, unknown>> = {
    progress?: C["progress"];
    result?: C["result"];
    error?: Failure;
  };
  /** `data` is base64. */
  type Upload = { name: string; data: string };

  interface Status {
    provider: string;
    model: string;
    endpoint: string;
    usage: string;
    redacted: string[];
    warnings: string[];
    download?: { model: string; done: number; total: number };
    max_file_bytes: number;
  }

  type Reaction = "laugh" | "chuckle" | "moved" | "groan" | "gasp" | "applause" | "silence";
  type Seats = Record<Reaction, number>;
  type Example = { title: string; occasion: string; script: string };
  type Group = { name: string };
  type Delivery = { start: number; end: number; words_per_minute: number; pause: number };
  type Cue = { text: string; delivery?: Delivery };
  type Speech = { script?: string; cues?: Cue[]; files?: string[]; occasion: string; audience: Group[] };
  interface Line extends Cue {
    number: number;
    kind: "joke" | "sincere";
    landed: number;
    reaction: Reaction;
    seats: Seats;
    groups: Seats[];
  }
  interface Verdict {
    lines: Line[];
    landed: number;
    jokes: { lines: number; score: number };
    sincere: { lines: number; score: number };
    rework: { number: number }[];
    byline: string;
  }

  type Turn = { message: string; reply: string };
  type Cost = { usd: number; cost_unknown?: boolean };
  type Totals = Cost & { seconds: number; keys: number; requests: number };
  type ChatEvent = Totals & { call: ChatCall; key?: string; text: string };
  type Reply = Totals & { reply: string; note?: string };
  interface ChatCall {
    number: number;
    phase: string;
    picked: string;
    top: { name: string; probability: number }[];
    options: number;
    request: unknown;
    response: unknown;
    seconds: number;
    cached?: boolean;
  }

  type Field = { type: string; text: string; list: string };
  type Outcome = { label: string; probability: number };
  interface Answer {
    question: string;
    type: string;
    outcomes: Outcome[];
    best: number;
    confidence: number;
    sure: boolean;
    advice?: string;
    error?: string;
  }
  type Answered = { answers: Answer[]; byline: string; command: string; curl: string; go: string };
  type TableShape = { rows: number; header: string[]; judged: string[]; sheet: string };
  type TableJob = { file: Upload; sheet: string; columns: string[]; questions: Field[] };
  type PreviewRow = { line: number; text: string; answers: Answer[]; error?: string };
  interface AnsweredTable {
    file: Upload;
    rows: number;
    unsure: number;
    failed: number;
    failure?: string;
    cut_off?: string;
    byline: string;
  }

  type Action = "act" | "hold" | "escalate";
  type Bin = { count: number; stated: number; observed: number };
  type Report = { count: number; accuracy: number; low: number; high: number; ece: number; bins: Bin[] };
  interface Activity extends Record<Action, number> {
    decisions: number;
    failed: number;
    cached: number;
    p50_ms: number | null;
    p95_ms: number | null;
    tokens: number;
    known_cost: number;
    cost_unknown: number;
    graded?: Report;
  }
  interface Summary extends Activity {
    tools: (Activity & { tool: string })[];
    chain: { intact: boolean; records: number; problems: { message: string }[] };
  }
  type Grades = Report & { groups: (Report & { question: string; model: string })[] };
  interface Decision {
    id: string;
    index: number;
    time: string;
    tool: string;
    action: Action;
    answer: Answer;
    text?: string;
    about?: string;
    siblings: number;
  }
  type Dashboard = { summary: Summary; grades: Grades; recent: Decision[] };

  interface Offer {
    provider: string;
    model: string;
    name: string;
    endpoint: string;
    current: boolean;
    default: boolean;
    download_mb?: number;
    variable?: string;
    saved_in?: string;
    problem?: string;
  }
  type Settings = { offers: Offer[]; keep_text: boolean; recording: boolean };
}
