"""Training on MNIST. `train.py` is the way in."""
