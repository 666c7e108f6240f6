"""A run folder made visible: its report page, and its animation."""
