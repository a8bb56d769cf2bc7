"""Pure policy: which actions run, ask or are refused."""
