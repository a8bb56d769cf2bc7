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
  interface HostRequests {
    GetScriptSettings: { params: GetScriptSettings; result: ScriptSettings };
    SetScriptSettings: { params: SetScriptSettings; result: null };
    ReadSavedFile: { params: ReadSavedFile; result: FilePart };
  }
  interface PageRequests {
    CheckPage: { params: CheckPage; result: PageState };
  }
}
