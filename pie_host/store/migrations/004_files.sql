-- The files that went with a user's message.
CREATE TABLE files (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    item TEXT NOT NULL,
    json TEXT NOT NULL
);
CREATE INDEX files_by_item ON files (conversation, item);

CREATE TRIGGER forget_files AFTER DELETE ON items BEGIN
    DELETE FROM files WHERE conversation = old.conversation AND item = old.id;
END;

-- Format 3 kept the newest file of each name, for the conversation as a whole.
INSERT INTO files
SELECT state.conversation, coalesce((
    SELECT items.id FROM items, json_each(items.json, '$.attachments') AS name
    WHERE items.conversation = state.conversation AND name.value = json_extract(file.value, '$.name')
    ORDER BY position DESC LIMIT 1
), ''), file.value
FROM conversation_state AS state, json_each(state.json) AS file WHERE state.key = 'attachments';
DELETE FROM conversation_state WHERE key = 'attachments';
