// A vector gives its text away, so none outlives its passage.
export const meaningTables = `
  CREATE TABLE meaning_vectors (
    passage INTEGER PRIMARY KEY REFERENCES search_passages ON DELETE CASCADE,
    model TEXT NOT NULL,
    -- 0 once its passage has grown, until the new lines are read.
    is_whole INTEGER NOT NULL,
    -- Each piece's gist, end to end. They come before the details, which a scan then never reads.
    gists BLOB NOT NULL,
    -- JSON: for each piece, its line, the hash of its text and the length of its detail.
    pieces TEXT NOT NULL,
    details BLOB NOT NULL
  ) STRICT;
  CREATE INDEX meaning_vectors_by_model ON meaning_vectors (model, is_whole);
  -- A log that was added to replaces its passage with a longer one, which takes over the vectors.
  CREATE TRIGGER meaning_passage_grew BEFORE DELETE ON search_passages
  WHEN EXISTS (SELECT 1 FROM meaning_vectors WHERE passage = old.id) BEGIN
    UPDATE OR IGNORE meaning_vectors SET passage = longer.id, is_whole = 0
    FROM (
      SELECT id FROM search_passages
      WHERE path = old.path AND id > old.id AND substr(text, 1, length(old.text)) = old.text LIMIT 1
    ) AS longer
    WHERE passage = old.id;
  END;
`;
