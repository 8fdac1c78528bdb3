-- A retraining or a pooling that failed on other datasets will never be tried again.
DELETE FROM store.failure
WHERE name IS NULL AND step = $step AND step <> 'transfer' AND subject <> $subject
    AND question IS NOT DISTINCT FROM $question;
INSERT OR REPLACE INTO store.failure VALUES (
    $subject, $step, $name, $cause, $attempts, $verdict, now() AT TIME ZONE 'UTC', $fsrank_version,
    $question
);
