// Generated from pie_host/protocol/acting.py by scripts/generate.
declare namespace Wire {
  interface Dialog {
    kind: "alert" | "confirm" | "prompt";
    text: string;
    accepted: boolean;
  }
  interface Settled {
    notes?: Array<string>;
    dialogs?: Array<Dialog>;
    leaving?: boolean;
    pending?: Array<string>;
  }
  interface Move {
    kind: "click" | "type" | "select" | "fill" | "key" | "scroll";
    target: ElementFacts | null;
    text: string;
  }
  interface Perform {
    moves: Array<Move>;
    accept: string | null;
    reply: string | null;
    covers: Array<string>;
  }
  interface SettleLoad {
  }
  interface PageRequests {
    Perform: { params: Perform; result: Settled };
    SettleLoad: { params: SettleLoad; result: Settled };
  }
}
