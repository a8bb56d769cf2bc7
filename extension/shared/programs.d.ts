// Generated from pie_host/protocol/programs.py by scripts/generate.
declare namespace Wire {
  interface ScriptSettings {
    run_python?: boolean;
    local_python?: boolean;
    python?: string;
  }
  interface GetScriptSettings {
  }
  interface SetScriptSettings {
    settings: ScriptSettings;
  }
  interface PageState {
    url: string;
    path: string;
    status: number;
    asks_password: boolean;
    form_errors: Array<string>;
    messages: Array<string>;
    lines: Array<string>;
    shows_text: boolean;
  }
  interface CheckPage {
    text: string;
    typed: Array<string>;
    with_lines: boolean;
  }
  interface FilePart {
    base64: string;
    next: number | null;
  }
  interface ReadSavedFile {
    name: string;
    offset?: number;
  }
  interface RowsProgress {
    skill: string;
    file: string;
    total: number;
    state: "running" | "paused" | "ended" | "interrupted";
    done: number;
    skipped: number;
    failed: number;
    unknown: number;
    seconds_left: number | null;
  }
  interface PauseRows {
    conversation: string;
    paused: boolean;
  }
  interface HostRequests {
    GetScriptSettings: { params: GetScriptSettings; result: ScriptSettings };
    SetScriptSettings: { params: SetScriptSettings; result: null };
    ReadSavedFile: { params: ReadSavedFile; result: FilePart };
    PauseRows: { params: PauseRows; result: null };
  }
  interface PageRequests {
    CheckPage: { params: CheckPage; result: PageState };
  }
}
