"""One thin module for each page."""
