export const channelTables = `
  -- The people and groups that the owner has decided on.
  CREATE TABLE peers (
    channel TEXT NOT NULL,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('owner', 'guest', 'group', 'denied')),
    -- For an owner: when they last wrote in private. Null while they have the bot blocked.
    heard_at TEXT,
    -- For a group whose id has changed: the first one, by which its conversation is still known.
    first_id TEXT,
    PRIMARY KEY (channel, id)
  ) STRICT;
  CREATE TABLE pairing_requests (
    code TEXT PRIMARY KEY,
    channel TEXT NOT NULL,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    is_group INTEGER NOT NULL,
    expires_at TEXT NOT NULL,
    UNIQUE (channel, id)
  ) STRICT;
  -- A row outlives its body, so that a message which comes again is known.
  CREATE TABLE incoming (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    conversation TEXT NOT NULL,
    at TEXT NOT NULL,
    turn_id TEXT,
    tries INTEGER NOT NULL DEFAULT 0,
    is_guest_turn INTEGER NOT NULL DEFAULT 0,
    body TEXT
  ) STRICT;
  CREATE INDEX unanswered ON incoming (conversation, position) WHERE body IS NOT NULL;
  CREATE INDEX incoming_by_time ON incoming (at);
  -- The same holds here.
  CREATE TABLE outbox (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    channel TEXT NOT NULL,
    chat TEXT NOT NULL,
    at TEXT NOT NULL,
    parts_sent INTEGER NOT NULL DEFAULT 0,
    is_in_flight INTEGER NOT NULL DEFAULT 0,
    not_before INTEGER NOT NULL DEFAULT 0,
    body TEXT
  ) STRICT;
  CREATE INDEX unsent ON outbox (channel, chat, position) WHERE body IS NOT NULL;
  CREATE INDEX outbox_by_time ON outbox (at);
`;
