// Generated from pie_host/protocol/tabs.py by scripts/generate.
declare namespace Wire {
  interface TabGroup {
    id: number;
    title: string;
    color: string;
  }
  interface TabListing {
    tabs: Array<Tab>;
    groups: Array<TabGroup>;
  }
  interface ListTabs {
  }
  interface ActivateTab {
    tab: number;
  }
  interface WakeTab {
    tab: number;
  }
  interface GroupTabs {
    tabs: Array<number>;
    title: string;
    color: string | null;
    group: number | null;
  }
  interface UngroupTabs {
    tabs: Array<number>;
  }
  interface MoveTabs {
    tabs: Array<number>;
    window: number | null;
    index: number;
  }
  interface ReopenTab {
    tab: Tab;
  }
  interface SearchInTab {
    tab: number;
    query: string;
  }
  interface UndoTabChange {
    change: string;
  }
  interface HostRequests {
    UndoTabChange: { params: UndoTabChange; result: null };
  }
  interface BrowserRequests {
    ListTabs: { params: ListTabs; result: TabListing };
    ActivateTab: { params: ActivateTab; result: null };
    WakeTab: { params: WakeTab; result: Loaded | null };
    GroupTabs: { params: GroupTabs; result: null };
    UngroupTabs: { params: UngroupTabs; result: null };
    MoveTabs: { params: MoveTabs; result: null };
    ReopenTab: { params: ReopenTab; result: number };
    SearchInTab: { params: SearchInTab; result: Loaded };
  }
}
