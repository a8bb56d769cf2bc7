// Generated from pie_host/protocol/conversations.py by scripts/generate.
declare namespace Wire {
  interface ConversationSummary {
    id: string;
    title: string;
    updated: number;
    activity: "idle" | "running" | "waiting";
  }
  interface ListConversations {
  }
  interface OpenConversation {
    conversation: string;
  }
  interface RenameConversation {
    conversation: string;
    title: string;
  }
  interface ConversationChanged {
    summary: ConversationSummary;
  }
  interface HostRequests {
    ListConversations: { params: ListConversations; result: Array<ConversationSummary> };
    OpenConversation: { params: OpenConversation; result: Array<UserItem | AnswerItem | StepItem | CardItem | QuestionItem | NoticeItem | WidgetItem> };
    RenameConversation: { params: RenameConversation; result: null };
  }
  interface HostEvents {
    ConversationChanged: ConversationChanged;
  }
}
