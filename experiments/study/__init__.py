"""The LeNet-5 study. `study.py` is the way in."""
