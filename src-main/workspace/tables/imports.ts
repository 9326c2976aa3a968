export const importTables = `
  -- One for each folder of another product that has been imported from.
  CREATE TABLE imports (
    id TEXT PRIMARY KEY,
    product TEXT NOT NULL,
    source TEXT NOT NULL,
    -- No other agent was here, so the source's defaults became Apus's.
    owns_defaults INTEGER NOT NULL,
    finished_at TEXT
  ) STRICT;
  -- What each thing was like in the source when it last came over, which is how a refresh tells who changed it.
  CREATE TABLE imported_items (
    import_id TEXT NOT NULL,
    -- Its id in the source. Empty for what belongs to no agent.
    agent TEXT NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (import_id, agent, kind, name)
  ) STRICT, WITHOUT ROWID;
`;
