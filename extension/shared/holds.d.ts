// Generated from pie_host/protocol/holds.py by scripts/generate.
declare namespace Wire {
  interface HeldRequest {
    id: number;
    kind: "fetch" | "xhr" | "sync" | "beacon" | "form" | "navigation";
    method: string;
    url: Url;
    body: string;
    shape: string;
    loose_shape: string;
    unprompted: boolean;
    caused: boolean;
  }
  interface RequestHeld {
    tab: number;
    frame: number;
    document: string;
    request: HeldRequest;
  }
  interface FrameHolding {
    tab: number;
    frame: number;
  }
  interface ReportHeld {
  }
  interface Release {
    id: number;
    allow: boolean;
  }
  interface LetGo {
  }
  interface OwnRequests {
  }
  interface WatchTab {
    tab: number;
    origins: Array<string>;
    loading: boolean;
    own_input: boolean;
  }
  interface UnwatchTab {
    tab: number;
  }
  interface SentWrite {
    frame: number;
    method: string;
    url: Url;
    indirect: boolean;
    covered: boolean;
    status: number | null;
    error: string | null;
  }
  interface Traffic {
    writes: Array<SentWrite>;
    stopped: Url | null;
    left: Url | null;
  }
  interface TakeTraffic {
    tab: number;
  }
  interface Receipt {
    method: string;
    endpoint: string;
    status: number | null;
    asked: boolean;
    error: string | null;
  }
  interface BrowserRequests {
    WatchTab: { params: WatchTab; result: null };
    UnwatchTab: { params: UnwatchTab; result: null };
    TakeTraffic: { params: TakeTraffic; result: Traffic };
  }
  interface PageRequests {
    ReportHeld: { params: ReportHeld; result: null };
    Release: { params: Release; result: null };
    LetGo: { params: LetGo; result: null };
    OwnRequests: { params: OwnRequests; result: Array<string> };
  }
  interface BrowserEvents {
    RequestHeld: RequestHeld;
    FrameHolding: FrameHolding;
  }
}
