"""Lessons: reading their files, and checking what they claim."""
