"""How a run over a surface ended. `training` and `fitting` judge their own runs."""
