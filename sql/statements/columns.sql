WITH relations AS (
    SELECT database_name, schema_name, table_name, comment FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name, comment FROM duckdb_views() WHERE NOT internal
)
SELECT schema_name, table_name, relations.comment AS about, column_name, data_type, columns.comment
FROM duckdb_columns() AS columns
JOIN relations USING (database_name, schema_name, table_name)
WHERE database_name = current_database()
ORDER BY schema_name, table_name, column_index;
