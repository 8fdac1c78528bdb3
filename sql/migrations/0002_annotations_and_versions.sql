-- A matrix file now holds obs and var too, so its name no longer says whether results still hold.
ALTER TABLE store.dataset ADD COLUMN identity VARCHAR;
ALTER TABLE store.dataset ADD COLUMN roles JSON;
UPDATE store.dataset SET identity = matrix;
COMMENT ON COLUMN store.dataset.identity IS 'A hash of all that its results depend on.';
COMMENT ON COLUMN store.dataset.roles IS
    'The columns that hold the label, subject, batch and covariates; NULL if read by fsrank 0.1.';
