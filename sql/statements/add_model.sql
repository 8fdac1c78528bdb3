DELETE FROM store.failure WHERE step = $step;
-- Earlier versions keep their training sets and summaries, but no rows by dataset.
DELETE FROM store.metamodel_evaluation
WHERE model_id IN (SELECT id FROM store.model WHERE protocol = $protocol);
DELETE FROM store.recommendation
WHERE model_id IN (SELECT id FROM store.model WHERE protocol = $protocol);
INSERT INTO store.model (protocol, version, scored, file, method_version, fsrank_version)
SELECT $protocol, count(file) + 1, $scored, $file, $method_version, $fsrank_version
FROM store.model WHERE protocol = $protocol
RETURNING id, version;
