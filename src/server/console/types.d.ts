// The API's JSON, as far as the console reads it. openapi.yaml is the authority; this file is never served.

interface Call {
  service: string;
  entities: string[];
  data: Record<string, unknown>;
  result: string;
  sent?: boolean;
  error?: string;
}

interface Turn {
  id: string;
  text: string;
  area: string | null;
  understood_by: string | null;
  outcome: string;
  reply: string;
  calls: Call[];
  timings_ms: Record<string, number>;
  claude?: { requests: number; input_tokens: number; cached_tokens: number; output_tokens: number; cost_usd: number };
  at?: string;
  room?: string | null;
  plan?: string | null;
  sent_to_claude?: string[];
  source?: string;
  interrupted?: boolean;
  claude_error?: string | null;
}

interface Room {
  name: string;
  area: string | null;
  state: string;
  level: number;
  wake_score: number;
  metered: boolean;
  faults: string[];
}
interface OfflineRoom {
  name: string;
  area: string | null;
  kind: "node" | "satellite";
  reason: string;
}
interface Part {
  part: string;
  state: "ok" | "starting" | "failed" | "off";
  fault: string | null;
  fix: string | null;
}
interface Controls {
  enabled: boolean;
  learning: boolean;
  privacy: string;
}
interface Timer {
  id: number;
  name: string | null;
  area: string | null;
  length_ms: number;
  left_ms: number;
  paused: boolean;
  finished: boolean;
  ringing: boolean;
  due: string | null;
}
interface Alarm {
  id: number;
  text: string | null;
  music: string | null;
  person: string | null;
  state: string;
  due: string | null;
  repeats: string | null;
  conditions: string[];
  area: string | null;
}
interface Delayed {
  id: number;
  due: string | null;
  left_ms: number;
  description: string;
  conditions: string[];
  overdue: boolean;
}
interface FailedDelayed {
  at: string;
  description: string;
  reply: string;
}
interface Missed {
  text: string;
  at: string;
  times: number;
  means?: string;
}
interface Lesson {
  id: number;
  phrase: string;
  entity?: string;
  area?: string;
  used_by?: string[];
  fault?: string;
  means?: string;
}
interface Topic {
  title: string;
  sentences: string[];
}

interface Choice {
  value: string;
  label: string;
}
type SettingValue = string | number | boolean | string[];
interface Setting {
  name: string;
  kind: string;
  value: SettingValue;
  source: "default" | "file" | "saved" | "fixed" | "home_assistant";
  fixed_by: string | null;
  choices: Choice[] | null;
}
interface Refusal {
  error: string;
  help: string;
}

/** What a GET of each route gives. */
interface Routes {
  turns: { turns: (Turn | { id: string; outcome: null })[]; next: string | null; erased_ms: number };
  rooms: { rooms: Room[]; offline: OfflineRoom[] };
  home: {
    areas: { id: string; name: string }[];
    entities: { id: string; name: string; area: string | null }[];
    time_zone: string;
  };
  sentences: { topics: Topic[]; language: string; obstacle: string | null };
  schedule: {
    timers: Timer[];
    alarms: Alarm[];
    reminders: Alarm[];
    repeating: Alarm[];
    delayed: Delayed[];
    device_timers: Timer[];
    missed: FailedDelayed[];
  };
  controls: Controls;
  settings: {
    stage: string;
    failure: Refusal | null;
    problems: Refusal[];
    edited: boolean;
    rooms: string[];
    settings: Setting[];
  };
  "settings/voices": { voices: Choice[] };
  missed: { missed: Missed[] };
  lessons: { lessons: Lesson[] };
}

/** The data of each event on the stream. */
interface Events {
  turn: Turn;
  levels: Routes["rooms"];
  room: { state: string };
  erased: object;
  timer: { text: string };
  alarm: { text: string };
  missed: { text: string };
  correction: { text: string };
  health: Part;
  lagged: object;
}

type Tone = "good" | "warn" | "bad" | "ask" | "calm";

// An audio worklet's globals, which TypeScript's own library lacks.
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: new () => AudioWorkletProcessor): void;
