SELECT question, datasets, pooled, outdated FROM questions ORDER BY question;
