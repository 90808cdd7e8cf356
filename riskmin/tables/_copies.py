"""Find rows that agree in so much that one must be a copy of the other: twins."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from riskmin.tables._study import Rows, Study

_RARE = 0.02  # Twins agree in values that this many other rows would share by chance.
_MOST_NEAR_COPIES = 10  # More rows than this that partly agree are a category.


def find_twins(study: Study, exact: bool) -> Rows:
    """A code for each row, which it shares only with its twins.

    Exact twins agree in everything but an ID. The others may also differ in one column, in
    columns that never repeat, or in coarse ones.
    """
    rows, ids = study.known, study.id_columns()
    columns: dict[bytes, Rows] = {}  # The key drops a column that only renames another.
    for name in study.table:
        codes = pd.factorize(study.table[name].iloc[rows], use_na_sentinel=False)[0]
        if codes.max() < len(rows) - 1 or (
            exact and study.is_amount(name) and name not in ids
        ):
            columns[codes.tobytes()] = codes

    # A row's key in a set of columns is the sum of a random number for each of its values.
    rng, shape = np.random.default_rng(0), (len(columns), len(rows))
    keys, rarity = np.zeros(shape, np.uint64), np.zeros(shape)
    for k, codes in enumerate(columns.values()):
        keys[k] = rng.integers(2**63, size=codes.max() + 1, dtype=np.uint64)[codes]
        rarity[k] = np.log(np.bincount(codes)[codes] / len(rows))
    every = np.arange(len(keys))
    links = [_links(keys, rarity, every, len(rows))]
    if not exact:
        fine = np.flatnonzero(np.exp(rarity).mean(axis=1) < 0.1)
        subsets = {tuple(fine)}
        for subset in (every, fine):  # Leave out each of the 25 finest columns in turn.
            for k in subset[np.argsort(rarity.mean(axis=1)[subset])[:25]]:
                subsets.add(tuple(subset[subset != k]))
        links += [
            _links(keys, rarity, np.array(s, int), _MOST_NEAR_COPIES) for s in subsets
        ]
    ends = rows[np.hstack(links)]
    graph = sparse.coo_array((np.ones(ends.shape[1]), tuple(ends)), (len(study.y),) * 2)
    return connected_components(graph, directed=False)[1].astype(np.intp)


def _links(keys: np.ndarray, rarity: np.ndarray, columns: Rows, most: int) -> Rows:
    """Pairs of rows that agree in these columns, where chance cannot explain that."""
    none, n = np.zeros((2, 0), np.intp), keys.shape[1]
    if len(columns) < 2:
        return none
    key = sum(keys[k] for k in columns)
    codes = pd.factorize(key)[0]
    sizes, expected = np.bincount(codes)[codes], n * np.exp(sum(rarity[k] for k in columns))
    is_rare = (expected < _RARE) & (sizes <= most)
    twins = np.flatnonzero(is_rare & (sizes > 1))
    fewest = max(n / 100, 6) if len(columns) == len(keys) else max(n / 50, 16)
    if len(twins) < max(10 * expected[is_rare].sum(), fewest):
        return none
    # Related columns agree more often than independent ones would. But then many more rows
    # agree in all columns but one, which is not so for copies.
    has_neighbor = np.zeros(len(twins), bool)
    for k in sorted(columns, key=lambda k: rarity[k].mean())[:6]:
        near = pd.factorize(key - keys[k])[0]
        has_neighbor |= np.bincount(near)[near[twins]] > sizes[twins]
    if has_neighbor.mean() > 0.6:
        return none
    _, first, family = np.unique(codes[twins], return_index=True, return_inverse=True)
    return np.array([twins, twins[first][family]])
