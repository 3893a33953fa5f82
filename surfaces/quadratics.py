"""Recognise a quadratic by fitting one."""

import numpy as np

from .sampling import errors_at, lattice
from .surface import Surface

# The fit must hold far beyond the domain too, since any smooth surface looks quadratic in a small one.
_NEAR = lattice(np.linspace(-1, 1, 41), np.linspace(-1, 1, 41)).reshape(-1, 2)
_OFFSETS = np.concatenate([_NEAR, *(_NEAR[::37] * reach for reach in (np.pi, 1e2, 1e4, 1e8))])
_U, _V = _OFFSETS.T
_MONOMIALS = np.stack([_U**2 / 2, _U * _V, _V**2 / 2, _U, _V, np.ones_like(_U)], axis=1)
_FIT = np.linalg.pinv(_MONOMIALS[: len(_NEAR)])


def quadratic_curvatures(surface: Surface) -> tuple[float, float] | None:
    """The Hessian's eigenvalues, low then high, if it is the same everywhere and not zero."""
    half = np.array(surface.domain.extent) / 2
    errors = errors_at(surface, surface.domain.low + half * (1 + _OFFSETS))
    if not np.isfinite(errors).all():
        return None
    near = errors[: len(_NEAR)]
    coefficients, rounding = _FIT @ near, 1e-12 * np.abs(near).max()
    if not (np.abs(_MONOMIALS @ coefficients - errors) <= rounding * (1 + _U**2 + _V**2)).all():
        return None
    uu, uv, vv = np.where(np.abs(coefficients) > rounding, coefficients, 0)[:3]
    eigenvalues = np.linalg.eigvalsh(np.array([[uu, uv], [uv, vv]]) / np.outer(half, half))
    eigenvalues[np.abs(eigenvalues) < 1e-14 * np.abs(eigenvalues).max()] = 0
    low, high = eigenvalues.tolist()
    return (low, high) if low or high else None
