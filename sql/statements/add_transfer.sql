-- A model of all the rest replaces that of an earlier rest.
DELETE FROM store.transfer
WHERE tested_id = $tested_id
    AND (training_ids = $training_ids OR least(len(training_ids), len($training_ids)) > 1);
INSERT INTO store.transfer BY NAME
SELECT
    *, $question AS question, $training_ids AS training_ids, $tested_id AS tested_id,
    $method_version AS method_version, $fsrank_version AS fsrank_version
FROM new_figures;
