export const workspaceTables = `
  CREATE TABLE workspaces (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    set_up_at TEXT,
    ritual_pending INTEGER NOT NULL DEFAULT 0,
    -- Until its files have all been seen once, finding one is not a change.
    adopted INTEGER NOT NULL DEFAULT 0,
    -- The last change that a backup's message has told of.
    backed_up_through INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  -- Where the config put each agent when it was set up.
  CREATE TABLE agent_homes (agent_id TEXT PRIMARY KEY, path TEXT NOT NULL) STRICT;
  -- What older releases kept in files, one row for each file that doctor has taken in.
  CREATE TABLE legacy_state (
    source TEXT NOT NULL,
    source_hash TEXT NOT NULL,
    -- SHA-256 of the workspace's path, which is all that some of those files say of it.
    workspace_key TEXT NOT NULL,
    workspace_path TEXT,
    bootstrap_seeded_at TEXT,
    setup_completed_at TEXT,
    attested_at TEXT,
    -- JSON: the hash of each file that was made from a template.
    generated TEXT,
    PRIMARY KEY (source, source_hash)
  ) STRICT;
  -- Flagged passages that the owner has let through, by the hash of their exact text.
  CREATE TABLE allowed_passages (
    workspace_id INTEGER NOT NULL REFERENCES workspaces,
    path TEXT NOT NULL,
    passage_id TEXT NOT NULL,
    PRIMARY KEY (workspace_id, path, passage_id)
  ) STRICT;
  -- Hashes of texts that the scan has passed. It is only a cache.
  CREATE TABLE clean_texts (key TEXT PRIMARY KEY) STRICT;
  CREATE TABLE trusted_targets (
    workspace_id INTEGER NOT NULL REFERENCES workspaces,
    target TEXT NOT NULL,
    PRIMARY KEY (workspace_id, target)
  ) STRICT;
`;
