"""A lecture hall of students on one server."""
