"""The built-in lessons, one Markdown file each. docs/writing-lessons.md has the format."""
