-- What failed and why.
SELECT dataset, path, step, cause, verdict FROM failures ORDER BY dataset, path, step;
