-- Among the studies of each current pool. The last of `studies` is the one to test on.
WITH studies AS (
    SELECT question, pooled_ids, unnest(pooled_ids) AS id
    FROM store.pool WHERE question IN (SELECT question FROM questions WHERE NOT outdated)
),
wanted AS (
    SELECT question, [training.id] AS training_ids, tested.id AS tested_id
    FROM studies AS training JOIN studies AS tested USING (question)
    WHERE training.id <> tested.id
    UNION
    SELECT question, [other FOR other IN pooled_ids IF other <> id], id
    FROM studies WHERE len(pooled_ids) > 2
),
current AS (
    SELECT list_sort(training_ids), tested_id
    FROM store.transfer JOIN store.method ON method = 'transfers' WHERE method_version = version
)
SELECT
    'transfer' AS step,
    array_to_string(list_append(training_ids, tested_id), ' ') AS subject,
    wanted.question,
    list_append(training_ids, tested_id) AS studies,
    if(len(training_ids) > 1, 'the rest', training.name) || ' to ' || tested.name AS about
FROM wanted
JOIN store.dataset AS training ON training.id = training_ids[1]
JOIN store.dataset AS tested ON tested.id = tested_id
WHERE (list_sort(training_ids), tested_id) NOT IN (FROM current)
    AND subject NOT IN (
        SELECT subject FROM store.failure WHERE step = 'transfer' AND verdict IN ('set aside', 'failed')
    )
ORDER BY len(training_ids) DESC, wanted.question, about;
