CREATE VIEW datasets AS
SELECT
    dataset.name AS dataset,
    dataset.path,
    dataset.study,
    dataset.kind,
    dataset.n_samples,
    dataset.n_subjects,
    dataset.n_features,
    dataset.n_classes,
    dataset.classes,
    dataset.class_sizes,
    dataset.notes,
    dataset.options,
    dataset.fingerprint,
    dataset.added_at,
    dataset.fsrank_version,
    dataset.roles,
    dataset.question,
    dataset.outcome,
    dataset.method_version < method.version AS outdated
FROM store.dataset
JOIN store.method ON method.method = 'reading';

COMMENT ON VIEW datasets IS
    'A row a dataset. A copy under another name is not counted twice: see files.';
COMMENT ON COLUMN datasets.dataset IS 'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN datasets.path IS
    'The file: relative to the repository if it lies inside it, else absolute.';
COMMENT ON COLUMN datasets.study IS 'The study, if one was stated.';
COMMENT ON COLUMN datasets.kind IS 'The kind of data: counts, compositions, intensities or log.';
COMMENT ON COLUMN datasets.n_samples IS 'Samples that are cross-validated.';
COMMENT ON COLUMN datasets.n_subjects IS 'Subjects among those samples; no split separates one.';
COMMENT ON COLUMN datasets.n_features IS 'Features.';
COMMENT ON COLUMN datasets.n_classes IS 'Classes that are cross-validated; 0 for another outcome.';
COMMENT ON COLUMN datasets.classes IS 'The names of those classes.';
COMMENT ON COLUMN datasets.class_sizes IS 'The samples in each class, in the same order.';
COMMENT ON COLUMN datasets.notes IS 'What was decided or left out on reading.';
COMMENT ON COLUMN datasets.options IS 'The input options that it was read with.';
COMMENT ON COLUMN datasets.fingerprint IS
    'A hash of the values, labels and subjects; equal for copies.';
COMMENT ON COLUMN datasets.added_at IS 'When it was read, in UTC.';
COMMENT ON COLUMN datasets.fsrank_version IS 'The release of fsrank that wrote this row.';
COMMENT ON COLUMN datasets.roles IS
    'The columns that hold the label, subject, batch and covariates; NULL if read by fsrank 0.1.';
COMMENT ON COLUMN datasets.question IS 'The question that it is a study of, if one was stated.';
COMMENT ON COLUMN datasets.outcome IS 'classes, continuous or survival.';
COMMENT ON COLUMN datasets.outdated IS 'Whether the next sync will compute it again.';
