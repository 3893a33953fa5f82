"""Many races at once: maps of settings and starts, and tuning."""
