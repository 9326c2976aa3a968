export const repairTables = `
  -- One "doctor --fix", or one import.
  CREATE TABLE plan_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    author TEXT NOT NULL,
    at TEXT NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  -- How to take each step back, written before the step is taken. It never holds a key.
  CREATE TABLE plan_notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id INTEGER NOT NULL REFERENCES plan_runs ON DELETE CASCADE,
    -- The notes of one plan share this.
    plan TEXT NOT NULL,
    title TEXT NOT NULL,
    kind TEXT NOT NULL,
    -- JSON, in the shape that its kind gives it.
    note TEXT NOT NULL
  ) STRICT;
  CREATE INDEX plan_notes_by_run ON plan_notes (run_id, id);
`;
