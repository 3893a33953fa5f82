"""A scene as a file, as Python, as a table and as a figure."""
