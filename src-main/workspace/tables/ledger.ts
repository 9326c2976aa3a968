export const ledgerTables = `
  CREATE TABLE blobs (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL) STRICT;
  -- Each file as the ledger last saw it.
  CREATE TABLE files (
    workspace_id INTEGER NOT NULL REFERENCES workspaces,
    path TEXT NOT NULL,
    hash TEXT NOT NULL,
    stamp TEXT,
    mode INTEGER,
    PRIMARY KEY (workspace_id, path)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX files_by_hash ON files (hash);
  CREATE INDEX git_rules ON files (workspace_id) WHERE path LIKE '%/.git%';
  CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces,
    path TEXT NOT NULL,
    before_hash TEXT,
    after_hash TEXT,
    author TEXT NOT NULL,
    turn_id TEXT,
    at TEXT NOT NULL,
    before_mode INTEGER,
    flagged INTEGER NOT NULL DEFAULT 0,
    -- Other changes of its turn are past the retention.
    turn_pruned INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX changes_by_workspace ON changes (workspace_id, id);
  CREATE INDEX changes_by_path ON changes (workspace_id, path, id);
  CREATE INDEX changes_by_turn ON changes (turn_id, workspace_id, id) WHERE turn_id IS NOT NULL;

  CREATE TABLE commands (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces,
    turn_id TEXT NOT NULL,
    untrusted INTEGER NOT NULL,
    lock TEXT NOT NULL,
    ended INTEGER NOT NULL DEFAULT 0,
    proposal_id INTEGER
  ) STRICT;
  -- The links among the guarded files, as they were before the running commands.
  CREATE TABLE links (
    workspace_id INTEGER NOT NULL REFERENCES workspaces,
    path TEXT NOT NULL,
    target TEXT NOT NULL,
    leads_to TEXT,
    guard TEXT NOT NULL,
    PRIMARY KEY (workspace_id, path)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE pruning (id INTEGER PRIMARY KEY, at_ms INTEGER NOT NULL, bytes INTEGER NOT NULL) STRICT;

  CREATE TABLE baselines (
    workspace_id INTEGER NOT NULL REFERENCES workspaces,
    path TEXT NOT NULL,
    hash TEXT,
    link TEXT,
    leads_to TEXT,
    PRIMARY KEY (workspace_id, path)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX baseline_links ON baselines (workspace_id) WHERE link IS NOT NULL;

  CREATE TABLE review_ids (last INTEGER NOT NULL) STRICT;
  INSERT INTO review_ids VALUES (0);
  CREATE TABLE outside_edits (
    id INTEGER PRIMARY KEY,
    workspace_id INTEGER NOT NULL REFERENCES workspaces,
    -- The path in lower case.
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    kind TEXT NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    -- A turn has given notice of it.
    told INTEGER NOT NULL,
    UNIQUE (workspace_id, name)
  ) STRICT;
  CREATE TABLE proposals (
    id INTEGER PRIMARY KEY,
    workspace_id INTEGER NOT NULL REFERENCES workspaces,
    turn_id TEXT NOT NULL,
    reason TEXT NOT NULL,
    at TEXT NOT NULL,
    -- JSON: ProposedWrite[]
    writes TEXT NOT NULL,
    -- Set on the proposal that ends the ritual.
    ritual_timezone TEXT,
    untrusted INTEGER NOT NULL DEFAULT 0
  ) STRICT;
`;
