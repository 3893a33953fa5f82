"""Typed formulas: from text to tokens to a tree, and from the tree to values and to LaTeX."""
