// Generated from pie_host/protocol/conversations.py by scripts/generate.
declare namespace Wire {
  interface ConversationSummary {
    id: string;
    title: string;
    updated: number;
    activity: "idle" | "running" | "waiting" | "elsewhere";
    expires: number | null;
  }
  interface ConversationMatch {
    summary: ConversationSummary;
    item: string | null;
    excerpt: string;
  }
  interface ConversationPage {
    summary: ConversationSummary;
    items: Array<UserItem | AnswerItem | StepItem | CardItem | QuestionItem | NoticeItem | WidgetItem>;
    has_earlier: boolean;
    mode: "normal" | "read_only" | "rehearsal";
  }
  interface ListConversations {
    archived?: boolean;
    limit?: number;
  }
  interface ActiveConversations {
  }
  interface SearchConversations {
    query: string;
  }
  interface OpenConversation {
    conversation: string;
    before?: string | null;
  }
  interface RenameConversation {
    conversation: string;
    title: string;
  }
  interface ArchiveConversation {
    conversation: string;
    archived: boolean;
  }
  interface DeleteConversation {
    conversation: string;
  }
  interface ExportConversation {
    conversation: string;
  }
  interface ResendMessage {
    item: string;
    task: StartTask;
    kept_files?: Array<string>;
  }
  interface ResumeTask {
    task: StartTask;
  }
  interface ConversationChanged {
    summary: ConversationSummary;
  }
  interface ConversationDeleted {
    conversation: string;
  }
  interface ItemsRemoved {
    conversation: string;
    first: string;
  }
  interface AnswerGrew {
    conversation: string;
    item: string;
    kept_nodes: number;
    nodes: Array<MarkdownNode>;
    reasoning: string;
    restarted: boolean;
  }
  interface UsageGrew {
    conversation: string;
    usage: TaskUsage;
  }
  interface ShowActivity {
    conversation: string;
    activity: "idle" | "running" | "waiting" | "elsewhere";
  }
  interface StopPressed {
  }
  interface HostRequests {
    ListConversations: { params: ListConversations; result: Array<ConversationSummary> };
    ActiveConversations: { params: ActiveConversations; result: Array<ConversationSummary> };
    SearchConversations: { params: SearchConversations; result: Array<ConversationMatch> };
    OpenConversation: { params: OpenConversation; result: ConversationPage };
    RenameConversation: { params: RenameConversation; result: null };
    ArchiveConversation: { params: ArchiveConversation; result: null };
    DeleteConversation: { params: DeleteConversation; result: null };
    ExportConversation: { params: ExportConversation; result: string };
    ResendMessage: { params: ResendMessage; result: null };
    ResumeTask: { params: ResumeTask; result: null };
  }
  interface BrowserRequests {
    ShowActivity: { params: ShowActivity; result: null };
  }
  interface HostEvents {
    ConversationChanged: ConversationChanged;
    ConversationDeleted: ConversationDeleted;
    ItemsRemoved: ItemsRemoved;
    AnswerGrew: AnswerGrew;
    UsageGrew: UsageGrew;
  }
  interface BrowserEvents {
    StopPressed: StopPressed;
  }
}
