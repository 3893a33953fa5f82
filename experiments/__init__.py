"""Races, training runs and their verdicts: where surfaces, optimizers and networks meet."""
