"""One file a tab."""

TABS = ("data", "explore", "transform", "cluster", "associate", "evaluate", "log", "learn")
