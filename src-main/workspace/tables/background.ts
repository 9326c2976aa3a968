export const backgroundTables = `
  CREATE TABLE spend (
    -- The user's date.
    day TEXT NOT NULL,
    agent_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    -- Empty unless the kind is 'job'. The name is kept, since the job may be removed.
    job_id TEXT NOT NULL,
    job_name TEXT NOT NULL,
    runs INTEGER NOT NULL,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    -- Of those, the ones that the provider did not count, and the ones that cost_usd leaves out.
    estimated_tokens INTEGER NOT NULL,
    unpriced_tokens INTEGER NOT NULL,
    cost_usd REAL NOT NULL,
    PRIMARY KEY (day, agent_id, kind, job_id)
  ) STRICT, WITHOUT ROWID;
  -- The last day on which the owner was told that each cap was reached.
  CREATE TABLE cap_notices (cap TEXT PRIMARY KEY, day TEXT NOT NULL) STRICT;
  -- The last heartbeat, reflection and boot run of each agent.
  CREATE TABLE background_runs (
    agent_id TEXT NOT NULL,
    run TEXT NOT NULL,
    -- JSON: a RunState.
    body TEXT NOT NULL,
    PRIMARY KEY (agent_id, run)
  ) STRICT, WITHOUT ROWID;
  -- What background runs have lately told the owner, so that none of it is said again.
  CREATE TABLE background_alerts (agent_id TEXT NOT NULL, text TEXT NOT NULL, at TEXT NOT NULL, untrusted INTEGER NOT NULL) STRICT;
`;
