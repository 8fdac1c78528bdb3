-- How often each selector is part of the best pair. Tied selectors share a win.
SELECT protocol, method AS selector, wins, win_rate, datasets
FROM win_rates WHERE part = 'selector'
ORDER BY protocol, wins DESC, method;
