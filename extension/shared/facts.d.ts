// Generated from pie_host/protocol/facts.py by scripts/generate.
declare namespace Wire {
  interface Action {
    tool: string;
    arguments: Record<string, any>;
    effect: "none" | "read" | "act";
  }
  interface Place {
    tab: number;
    title: string;
    origin: string;
    document: string;
    shimmed: boolean;
  }
  interface Step {
    verb: "read" | "navigate" | "click" | "type" | "select" | "key" | "upload" | "confirm" | "cdp" | "other";
    place: Place | null;
    element: ElementFacts | null;
    text: string;
    url: Url | null;
    asks: string | null;
    details: Array<CardDetail>;
  }
  interface Facts {
    summary: string;
    steps: Array<Step>;
  }
}
