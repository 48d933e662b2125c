"""What every layer shares: errors, notes, settings, progress and threads."""
