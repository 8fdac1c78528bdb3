-- The questions with two or more studies, all read in today's way, that lack a current pool.
WITH due AS (
    SELECT question, list(id ORDER BY name) AS studies
    FROM store.dataset
    JOIN store.method ON method = 'reading'
    WHERE question IN (SELECT question FROM questions WHERE outdated)
    GROUP BY question
    HAVING bool_and(method_version = version)
)
SELECT 'pool' AS step, array_to_string(studies, ' ') AS subject, question, studies, question AS about
FROM due
WHERE subject NOT IN (
    SELECT subject FROM store.failure WHERE step = 'pool' AND verdict IN ('set aside', 'failed')
)
ORDER BY question;
