// Generated from pie_host/protocol/recordings.py by scripts/generate.
declare namespace Wire {
  interface Landmark {
    role?: string;
    name: string;
    within?: string;
    caption?: string;
    link?: string;
    sensitive?: "password" | "payment" | "code" | "email" | null;
    submits?: boolean;
    verbatim?: boolean;
  }
  interface RecordedStep {
    kind: "fill" | "click" | "press_key" | "upload" | "drag" | "by_hand" | "call";
    target?: Landmark | null;
    to?: Landmark | null;
    value?: string | boolean | Array<string>;
    tool?: string;
    arguments?: Record<string, any>;
    origin?: string;
    before?: PageState | null;
  }
  interface DescribeElements {
    refs: Array<string>;
  }
  interface WatchUser {
    on: boolean;
  }
  interface FollowTab {
    tab: number | null;
  }
  interface UserActed {
    step: RecordedStep;
  }
  interface FollowedFrameLoaded {
    tab: number;
    frame: number;
    url: string;
    cause: "page" | "typed" | "back" | "opened";
  }
  interface Recording {
    id: string;
    name: string;
    description: string;
    script: string;
    parameters: Record<string, any>;
    tools: Array<string>;
    urls: Array<string>;
    replaces: string | null;
    diff: string;
    passwords: number;
    saved: boolean;
  }
  interface SaveRecording {
    conversation: string;
    recording?: string | null;
    name?: string | null;
    description?: string | null;
    script?: string | null;
  }
  interface HostRequests {
    SaveRecording: { params: SaveRecording; result: string };
  }
  interface BrowserRequests {
    FollowTab: { params: FollowTab; result: null };
  }
  interface PageRequests {
    DescribeElements: { params: DescribeElements; result: Array<Landmark> };
    WatchUser: { params: WatchUser; result: null };
  }
  interface BrowserEvents {
    UserActed: UserActed;
    FollowedFrameLoaded: FollowedFrameLoaded;
  }
}
