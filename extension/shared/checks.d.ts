// Generated from pie_host/protocol/checks.py by scripts/generate.
declare namespace Wire {
  interface FindWall {
  }
  interface FindComplaints {
  }
  interface PageRequests {
    FindWall: { params: FindWall; result: "login" | "captcha" | "code" | null };
    FindComplaints: { params: FindComplaints; result: Array<string> };
  }
}
