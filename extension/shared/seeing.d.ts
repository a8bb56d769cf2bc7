// Generated from pie_host/protocol/seeing.py by scripts/generate.
declare namespace Wire {
  interface ChildFrame {
    key: string;
    name: string;
  }
  interface Sight {
    title: string;
    url: string;
    text: string;
    frames: Array<ChildFrame>;
    whole: boolean;
  }
  interface TakeSnapshot {
    scope: "auto" | "view" | "page";
    markdown: boolean;
  }
  interface TagFrames {
  }
  interface FrameKey {
    wait: boolean;
  }
  interface PageRequests {
    TakeSnapshot: { params: TakeSnapshot; result: Sight };
    TagFrames: { params: TagFrames; result: null };
    FrameKey: { params: FrameKey; result: string | null };
  }
}
