SELECT if(method_version < method.version, NULL, file) AS file
FROM store.model JOIN store.method ON method = 'metamodels'
WHERE protocol = $protocol ORDER BY id DESC LIMIT 1;
