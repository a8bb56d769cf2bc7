// Generated from pie_host/protocol/calls.py by scripts/generate.
declare namespace Wire {
  interface BeginSession {
    session: string;
    title: string;
  }
  interface OfferedTool {
    spec: ToolSpec;
    effect: "read" | "act";
  }
  interface OfferTools {
    tools: Array<OfferedTool>;
  }
  interface OfferSkills {
    paths: Array<string>;
  }
  interface RunOfferedTool {
    name: string;
    arguments: Record<string, any>;
  }
  interface DryRun {
    prompt: Prompt;
    scripted: boolean;
    warnings: Array<string>;
  }
  interface PreviewTask {
    task: StartTask;
  }
  interface HostRequests {
    BeginSession: { params: BeginSession; result: null };
    OfferTools: { params: OfferTools; result: null };
    OfferSkills: { params: OfferSkills; result: null };
    PreviewTask: { params: PreviewTask; result: DryRun };
  }
  interface ClientRequests {
    RunOfferedTool: { params: RunOfferedTool; result: ToolResult };
  }
}
