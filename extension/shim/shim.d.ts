/** The load, one of Pie's actions (with the fields of its `Perform`), the page itself, or untraced work. */
type CauseOrigin = { kind: "load" | "page" | "unknown" } | ({ kind: "action" } & Omit<Wire.Perform, "moves">);

interface Cause {
  origin: CauseOrigin;
  /** The timer delays between the origin and here. */
  waited: number;
  callback?: unknown;
}

interface Work {
  label: string;
  since: number;
  due?: number;
  hurry?: () => void;
  /** How long it is waited for, where it may never end. */
  patience?: number;
}

/** A request that the page is about to make. */
interface Outgoing {
  kind: Wire.HeldRequest["kind"];
  method: string;
  url: URL;
  body(): unknown;
}

interface Shim {
  /** Answers `askShim(name, params)` from the content script. */
  answer(name: string, handler: (params: any) => unknown): void;
  /** Reaches `onShim(name, listener)` in the content script. */
  tell(name: string, params?: unknown): void;
  wrap(owner: any, name: string, apply: (native: any, self: any, args: any[]) => unknown): void;
  /** Puts off `setUp` until Pie's first action, or until the function that this returns is called. */
  lazily(setUp: () => void): () => void;
  causeNow(): Cause;
  enter(cause: Cause): void;
  /** The action in progress waits from `begin` to `end`, if `cause` stems from it. */
  begin(key: unknown, cause: Cause, work: Omit<Work, "since">): void;
  end(key: unknown): void;
  follow(promise: Promise<any>, label: string, cause?: Cause, onValue?: (value: any) => void): Promise<any>;
  suspect(on: boolean): void;
  readBody(url: URL, body: unknown): Promise<Pick<Wire.HeldRequest, "body" | "shape" | "loose_shape">>;
  /** Null lets the request go at once. Otherwise it waits for the host's ruling. */
  screen(request: Outgoing): Promise<boolean> | null;
  /** The rulings that have yet to come. */
  undecided: Set<Promise<boolean>>;
}

interface Window {
  get pieShim(): Shim;
  /** causes.js starts it, and the later files add to it. */
  set pieShim(shim: Partial<Shim>);
}
