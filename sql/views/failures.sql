CREATE VIEW failures AS
SELECT
    failure.name AS dataset,
    CASE WHEN failure.name IS NOT NULL THEN failure.subject END AS path,
    failure.step,
    failure.cause,
    failure.attempts,
    failure.verdict,
    failure.failed_at,
    failure.fsrank_version,
    failure.question
FROM store.failure
WHERE failure.verdict <> 'interrupted';

COMMENT ON VIEW failures IS
    'A row for each file or step that failed. It clears once the file is mended or gone.';
COMMENT ON COLUMN failures.dataset IS 'The name of the dataset; NULL for a step on several.';
COMMENT ON COLUMN failures.path IS
    'The file: relative to the repository if it lies inside it, else absolute.';
COMMENT ON COLUMN failures.step IS 'The step, with its protocol if it has one.';
COMMENT ON COLUMN failures.cause IS 'What went wrong, and how to mend it.';
COMMENT ON COLUMN failures.attempts IS 'How many times it has failed.';
COMMENT ON COLUMN failures.verdict IS
    'retrying: tried at the next run. set aside: tried last, and only by fsrank sync. failed: not tried until the file changes.';
COMMENT ON COLUMN failures.failed_at IS 'When it last failed, in UTC.';
COMMENT ON COLUMN failures.fsrank_version IS 'The release of fsrank that wrote this row.';
COMMENT ON COLUMN failures.question IS 'The question, where pooling or a transfer failed.';
