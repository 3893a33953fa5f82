"""Read a CSV or xlsx file as people really save it, and turn it into examples."""
