SELECT method, count(*) AS results FROM method_versions WHERE outdated GROUP BY method ORDER BY method;
