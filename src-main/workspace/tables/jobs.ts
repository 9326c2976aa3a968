// Times are in milliseconds since 1970.
export const jobTables = `
  -- What this machine knows of each job in cron/jobs.json.
  CREATE TABLE job_states (
    workspace_id INTEGER NOT NULL REFERENCES workspaces,
    id TEXT NOT NULL,
    -- Of agents that share a folder, only this one runs it.
    agent_id TEXT NOT NULL,
    -- JSON: the JobDefinition that was last read.
    definition TEXT NOT NULL,
    status TEXT NOT NULL,
    reason TEXT,
    is_private INTEGER NOT NULL,
    failures INTEGER NOT NULL,
    -- Set only while it is to run, with the time and the user's zone from which that was worked out.
    next_at INTEGER,
    planned_at INTEGER NOT NULL,
    zone TEXT NOT NULL,
    -- Since when the file has not held it in a form that can run.
    absent_since INTEGER,
    PRIMARY KEY (workspace_id, id)
  ) STRICT;
  CREATE INDEX jobs_by_time ON job_states (workspace_id, agent_id, next_at) WHERE next_at IS NOT NULL;
  -- The version of the file that those rows are of, and how far the ledger and git had come when it was last readable.
  CREATE TABLE job_files (
    workspace_id INTEGER PRIMARY KEY REFERENCES workspaces,
    hash TEXT NOT NULL,
    has_problems INTEGER NOT NULL,
    change_id INTEGER NOT NULL,
    git_mark TEXT NOT NULL
  ) STRICT;
  CREATE TABLE job_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces,
    job_id TEXT NOT NULL,
    name TEXT NOT NULL,
    status TEXT NOT NULL,
    cause TEXT NOT NULL,
    due_at INTEGER NOT NULL,
    started_at INTEGER,
    -- A run that has started may still be waiting for room, with nothing done yet.
    has_begun INTEGER NOT NULL DEFAULT 0,
    ended_at INTEGER,
    note TEXT,
    result TEXT,
    session_key TEXT,
    tokens INTEGER
  ) STRICT;
  CREATE INDEX runs_by_job ON job_runs (workspace_id, job_id, id);
  CREATE INDEX running_jobs ON job_runs (workspace_id, job_id) WHERE status = 'running';
`;
