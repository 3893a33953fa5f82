"""What can be done with a finished run: saving it, and surveying its error surface."""
