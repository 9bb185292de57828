"""Plans, makes, checks and records runs."""
