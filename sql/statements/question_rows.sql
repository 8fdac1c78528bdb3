SELECT * FROM query_table($view) WHERE question = $question;
