-- The columns of the Parquet files. Until there are such files, the views read these empty tables.
CREATE OR REPLACE MACRO store.effect_rows() AS TABLE
SELECT
    0 AS dataset_id, '' AS feature, '' AS symbol, '' AS gene, 0e0 AS effect, 0e0 AS low, 0e0 AS high,
    0e0 AS p, 0e0 AS fdr, 0e0 AS standardised, 0e0 AS standardised_se, 0e0 AS selection_share
WHERE false;

CREATE OR REPLACE MACRO store.pooled_rows() AS TABLE
SELECT
    '' AS question, '' AS feature, 0e0 AS effect, 0e0 AS low, 0e0 AS high, 0e0 AS i2, 0e0 AS p,
    0e0 AS fdr, 0e0 AS tau2, [''] AS datasets, [0e0] AS study_effects
WHERE false;

UPDATE store.link SET files = '';
