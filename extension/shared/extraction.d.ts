// Generated from pie_host/protocol/extraction.py by scripts/generate.
declare namespace Wire {
  interface ListRow {
    top: number;
    cells: Record<string, string>;
  }
  interface Listing {
    key: string;
    title: string;
    score: number;
    count: number;
    extras: Array<string>;
    sample: Array<ListRow>;
  }
  interface Listings {
    lists: Array<Listing>;
    frames: Array<string>;
  }
  interface FindLists {
  }
  interface ListWindow {
    rows: Array<ListRow>;
    across: boolean;
    scrolls_on: boolean;
    hidden: boolean;
    next: string | null;
    back: string | null;
    doubted_next: string;
    doubted_back: string;
  }
  interface ReadList {
    key: string;
    after: number | null;
    across: boolean | null;
  }
  interface PageRequests {
    FindLists: { params: FindLists; result: Listings };
    ReadList: { params: ReadList; result: ListWindow | null };
  }
}
