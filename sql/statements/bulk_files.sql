SELECT
    (SELECT list(effects ORDER BY effects) FROM store.analysis WHERE effects NOT NULL) AS effect_rows,
    (SELECT list(effects ORDER BY effects) FROM store.pool WHERE effects NOT NULL) AS pooled_rows,
    (SELECT files FROM store.link) AS linked;
