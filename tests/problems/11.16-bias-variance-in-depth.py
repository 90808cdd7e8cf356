"""Oracles and pins for 11.16 Bias–variance in depth."""

import numpy as np
import sympy as sp
from scipy import special

from tests.problems.oracles import pinned, positive, root, search


@pinned("30 variants, b76be44862787787")
def two_ledgers(bayes, best, exact, returned, center):
    """Build functions with these risks, as points in space, and measure their distances."""
    truth = np.array([0, 0, np.sqrt(best - bayes)])  # The linear functions are a plane.
    fits = np.sqrt([center - best, returned - center, 0]) * [[1, 1, 0], [1, -1, 0]]
    exact_fit, nearest = np.sqrt([exact - best, 0, 0]), truth * [1, 1, 0]

    def excess(f):
        return np.mean(np.sum((f - truth) ** 2, axis=-1))

    assert np.allclose(
        [bayes + excess(f) for f in (nearest, exact_fit, fits, fits.mean(axis=0))],
        [best, exact, returned, center],
    )
    return (
        excess(nearest),
        excess(exact_fit) - excess(nearest),
        excess(fits) - excess(exact_fit),
        excess(fits.mean(axis=0)),
        fits.var(axis=0).sum(),
    )


@pinned("30 variants, afb3341c1cca8526")
def shrinkage(mu, noise, n):
    ups = np.arange(n + 1)  # Of n draws from μ ± σ.
    means, chance = mu + np.sqrt(noise) * (2 * ups / n - 1), special.comb(n, ups) / 2**n

    def excess(c):
        return chance @ (c * means - mu) ** 2

    c = search(excess, 0, 2)
    return c, excess(c)


@pinned("30 variants, 956c877492018288")
def bregman_center(form):
    a, p, big, y, c, z, s = positive("a p big y c z s")
    convex, power = {
        "log": (-a * sp.log(c), 1),
        "cube": (a * c**3, 2),
        "inverse": (a / c, 2),
        "root": (-2 * a * sp.sqrt(c), sp.S.Half),
    }[form]
    loss = convex.subs(c, y) - convex - convex.diff(c) * (y - c)
    slope = (p * loss.subs(c, s) + (1 - p) * loss.subs(c, big * s)).subs(y, z).diff(z)
    return loss, slope, root(slope, z**power) ** (1 / sp.S(power))
