SELECT dataset, reason FROM verdicts WHERE verdict = 'cannot tell' ORDER BY dataset;
