"""Small networks, trained by every rule. `fit.py` is the way in."""
