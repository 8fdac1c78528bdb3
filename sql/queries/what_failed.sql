-- What failed and why.
SELECT dataset, path, step, cause, verdict, question
FROM failures ORDER BY dataset, path, question, step, cause;
