"""The observed information of item parameters, by Louis's identity.

It is the complete-data information less the posterior covariance of each person's score function.
Only items that one person answered together add to that covariance, so sparse answers are cheap.
"""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from halfsplit_engine.irt.items import Floats
from halfsplit_engine.marginal import for_products

_NUMBERS_AT_ONCE, _FEWEST_AT_ONCE = 2**18, 256
_NEGLIGIBLE_SHAPE = 1e-13


def missing_information(
    counts: "csr_array[np.float64]", posteriors: Floats, slopes: Floats
) -> Floats:
    """`slopes[item, parameter, score, node]` is the derivative of a log-probability.

    The result has a row and a column for each (item, parameter).
    """
    items, parameters, scores, nodes = slopes.shape
    missing = np.zeros((items, parameters, items, parameters))
    rows, columns = for_products(counts).astype(np.float32), counts.tocsc()
    # Posteriors are smooth, so a few shapes span them all. Their sums need only single precision.
    sizes, shapes = np.linalg.eigh(posteriors.T @ posteriors)
    shapes = shapes[:, sizes > _NEGLIGIBLE_SHAPE * sizes[-1]]
    mixtures = (posteriors @ shapes).astype(np.float32)
    for cell, (begin, end) in enumerate(pairwise(columns.indptr)):
        item, score = divmod(cell, scores)
        people, later = columns.indices[begin:end], slice(item * scores, None)
        sums = np.asarray(rows[people, later].T @ mixtures.take(people, axis=0), np.float64)
        together = (sums @ shapes.T).reshape(-1, scores, nodes)
        weighted = np.einsum("isn,ipsn->ipn", together, slopes[item:]).reshape(-1, nodes)
        products = slopes[item, :, score] @ weighted.T
        missing[item, :, item:] += products.reshape(parameters, -1, parameters)
    flat = missing.reshape(items * parameters, -1)
    flat = np.triu(flat) + np.triu(flat, 1).T

    by_node = slopes.reshape(-1, nodes).T
    size = max(_FEWEST_AT_ONCE, _NUMBERS_AT_ONCE // by_node.shape[1])
    for at in range(0, len(posteriors), size):
        weights = posteriors[at : at + size]
        every = (weights @ by_node).reshape(len(weights), items, parameters, scores)
        given = counts[at : at + size].toarray().reshape(len(weights), items, 1, scores)
        means = sum(every[..., score] * given[..., score] for score in range(scores))
        by_person = np.reshape(means, (len(weights), -1))
        flat -= by_person.T @ by_person
    return flat
