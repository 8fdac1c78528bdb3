-- How often each classifier is part of the best pair. Tied classifiers share a win.
SELECT protocol, method AS classifier, wins, win_rate, datasets
FROM win_rates WHERE part = 'classifier'
ORDER BY protocol, wins DESC, method;
