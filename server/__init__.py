"""The live socket and what stands behind it."""
