"""The observed information of item parameters, by Louis's identity.

It is the complete-data information less the posterior covariance of each person's score function.
Only items that one person answered together add to that covariance, so sparse answers are cheap.
"""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from halfsplit_engine.irt.items import Floats
from halfsplit_engine.marginal import for_products

_NUMBERS_AT_ONCE = 2**21


def missing_information(
    counts: "csr_array[np.float64]", posteriors: Floats, slopes: Floats
) -> Floats:
    """`slopes[item, parameter, score, node]` is the derivative of a log-probability.

    The result has a row and a column for each (item, parameter).
    """
    items, parameters, scores, nodes = slopes.shape
    missing = np.zeros((items, parameters, items, parameters))
    rows, columns = for_products(counts), counts.tocsc()
    for cell, (begin, end) in enumerate(pairwise(columns.indptr)):
        item, score = divmod(cell, scores)
        people, later = columns.indices[begin:end], slice(item * scores, None)
        together = np.asarray(rows[people, later].T @ posteriors[people])
        together = together.reshape(-1, scores, nodes)
        weighted = np.einsum("isn,ipsn->ipn", together, slopes[item:]).reshape(-1, nodes)
        products = slopes[item, :, score] @ weighted.T
        missing[item, :, item:] += products.reshape(parameters, -1, parameters)
    flat = missing.reshape(items * parameters, -1)
    flat = np.triu(flat) + np.triu(flat, 1).T

    by_node = slopes.transpose(3, 0, 2, 1).reshape(nodes, -1)
    size = max(1, _NUMBERS_AT_ONCE // by_node.shape[1])
    for at in range(0, len(posteriors), size):
        weights, given = posteriors[at : at + size], counts[at : at + size].tocoo()
        every = (weights @ by_node).reshape(len(weights), -1, parameters)
        means = np.zeros((len(weights), items, parameters))
        means[given.row, given.col // scores] = every[given.row, given.col]
        by_person = means.reshape(len(weights), -1)
        flat -= by_person.T @ by_person
    return flat
