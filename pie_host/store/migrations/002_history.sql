ALTER TABLE conversations ADD COLUMN archived REAL;
ALTER TABLE conversations ADD COLUMN opened REAL NOT NULL DEFAULT 0;
-- The lease of the process whose task is running in it.
ALTER TABLE conversations ADD COLUMN runner TEXT;
CREATE INDEX conversations_by_time ON conversations (updated);
CREATE INDEX conversations_running ON conversations (runner) WHERE runner IS NOT NULL;
CREATE INDEX conversations_archived ON conversations (archived) WHERE archived IS NOT NULL;

-- On a user's message: how many messages the model's history held when it was sent.
ALTER TABLE items ADD COLUMN history_length INTEGER;
CREATE INDEX items_in_order ON items (conversation, position);

-- The words of messages and answers, by their item's position. `spaced` is defined in database.py.
CREATE VIRTUAL TABLE item_words USING fts5 (words, prefix = '1 2');
INSERT INTO item_words (rowid, words)
SELECT position, spaced(json_extract(json, '$.text')) FROM items WHERE json_extract(json, '$.kind') IN ('user', 'answer');

CREATE TRIGGER forget_words AFTER DELETE ON items BEGIN
    DELETE FROM item_words WHERE rowid = old.position;
END;
