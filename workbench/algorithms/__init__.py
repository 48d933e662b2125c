"""The methods, each in a file with its settings, and the searches and kernels behind them."""
