-- A template, since a macro's definition takes no bound parameters.
-- As a parameter's default, the files are not opened now, so a damaged one stops no commit.
CREATE OR REPLACE MACRO store.{macro}(files := {files}) AS TABLE
FROM read_parquet(
    list_transform(files, lambda file: regexp_replace(
        coalesce(
            getvariable('fsrank_home'),
            -- A view cannot ask where its database is, but a client that opens a file names its
            -- temporary folder after it. One that attaches the file does not.
            CASE WHEN parse_filename(current_setting('temp_directory')) = 'fsrank.duckdb.tmp'
                THEN left(current_setting('temp_directory'), -length('fsrank.duckdb.tmp')) || '.'
            END,
            {home}
        ),
        '[*?\[]', '[\0]', 'g'  -- a folder's name is no pattern
    ) || '/store/arrays/' || file),
    hive_partitioning = false
);
