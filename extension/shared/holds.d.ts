// Generated from pie_host/protocol/holds.py by scripts/generate.
declare namespace Wire {
  interface HeldRequest {
    id: number;
    kind: "fetch" | "xhr" | "beacon" | "form" | "navigation";
    method: string;
    url: Url;
    body: string;
    unprompted: boolean;
  }
  interface RequestHeld {
    tab: number;
    frame: number;
    document: string;
    request: HeldRequest;
  }
  interface Release {
    id: number;
    allow: boolean;
  }
  interface LetGo {
  }
  interface PageRequests {
    Release: { params: Release; result: null };
    LetGo: { params: LetGo; result: null };
  }
  interface BrowserEvents {
    RequestHeld: RequestHeld;
  }
}
