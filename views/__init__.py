"""The live components: their Python mounts, and their JavaScript and CSS under static/."""
