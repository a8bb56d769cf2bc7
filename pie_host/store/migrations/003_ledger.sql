CREATE TABLE ledger (
    job TEXT NOT NULL,
    -- A digest of the row's cells, and which of its equals in the file it is.
    row TEXT NOT NULL,
    state TEXT NOT NULL,
    note TEXT NOT NULL,
    file TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (job, row)
) WITHOUT ROWID;
