"""What the attribution head is told about a text and a candidate. The other candidates are its reference."""

import numpy as np

from pan_verify.networks.contrastive.collections.profiles import Amounts, Cosines
from pan_verify.networks.contrastive.collections.scoring import USUAL_SPREADS, Measures

_RIDGE = 0.3  # of the pieces' mean squared length
_NEAREST = 3  # pieces
_MOST_CANDIDATES, _MOST_PASSAGES = 120, 7  # as in the trials


class Lineup:
    """Two or more candidates, each with the same weight however much text they have.
    The last axis of every array is the kernel."""

    def __init__(self, own: Cosines, amounts: Amounts) -> None:
        """`own` is of the candidates' pieces."""
        self._amounts, count = amounts, len(amounts)
        is_own = np.eye(count, dtype=np.float32)[amounts.owners]  # (pieces, candidates)
        self._shares = shares = is_own / amounts.pieces.astype(np.float32)
        self._strangers = (1 - is_own) * shares.sum(1, keepdims=True) / (count - 1)

        self._levels = np.einsum("pc,pck->ck", self._strangers, own.with_wholes)
        self._level = self._levels.mean(0)
        above = own.with_wholes - self._levels
        variances = np.einsum("pc,pck->ck", self._strangers, above**2)
        samples = (len(is_own) - amounts.pieces[:, None]).astype(np.float32)
        self._variance = _shrunk(variances.mean(0), len(is_own) - 2, USUAL_SPREADS**2)
        self._spreads = np.sqrt(_shrunk(variances, samples - 1, self._variance))
        nearest = min(_NEAREST, int(samples.min()))
        self._hubness = np.sort(np.where(is_own[..., None], -1, above), 0)[-nearest:].mean(0)

        gram = own.with_pieces
        apart = 1 - is_own @ is_own.T
        weights = apart * shares.sum(1)
        self._piece_levels = np.einsum("pq,pqk->pk", weights / weights.sum(1, keepdims=True), gram)
        together = (1 - apart - np.eye(len(gram), dtype=np.float32)) * shares.sum(1) ** 2
        self._has_cohesion = together.any()
        self._cohesion = np.einsum("pq,pqk->k", together, gram - self._piece_levels) / (together.sum() + 1e-9)
        self._ridge = _ridge_regression(gram, shares)

    def measures(self, texts: Cosines, lengths: np.ndarray) -> Measures:
        count, cosines = len(self._amounts), texts.with_wholes  # (texts, candidates, kernels)
        above = cosines - self._levels
        row = _of_others(above)
        centred, room = above - row, 1 - self._level.clip(max=0.8)
        residuals = texts.with_pieces - self._piece_levels
        means, squares = (_products(own, self._strangers[..., None]) for own in (residuals, residuals**2))
        samples = (self._amounts.pieces.sum() - self._amounts.pieces[:, None]).astype(np.float32)
        row_spreads = np.sqrt(_shrunk((squares - means**2).clip(0), samples - 1, self._variance))
        best, second = np.sort(above, 1)[:, :-3:-1, None].transpose(1, 0, 2, 3)
        rival = np.where(above == best, second, best) - row
        # Measured from strangers' cosines: the pieces' own mean would favour whoever has most of them.
        learnt = _products(residuals, self._ridge)
        learnt -= _of_others(learnt)
        scores = [
            *(
                score / room
                for score in (above, row, self._levels - self._level, rival, self._hubness, learnt)
            ),
            *(score / self._spreads for score in (above, centred, self._hubness)),
            *(score / row_spreads for score in (centred, learnt)),
        ]
        conditions = [
            np.log(lengths)[:, None, None],
            np.log([self._amounts.lengths, self._amounts.passages.clip(max=_MOST_PASSAGES)]).T,
            np.array([np.log(self._amounts.lengths).mean(), min(count, _MOST_CANDIDATES) ** -0.5]),
            np.array([len(self._shares) ** -0.5, self._has_cohesion]),
            *(self._level, np.log(self._variance), self._cohesion, row),
        ]
        return Measures.of(scores, conditions)


def _ridge_regression(gram: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """For each candidate, the direction that best tells their pieces from the rest, with length 1: weights of
    shape (pieces, candidates, kernels) for a text's cosines."""
    mean, identity = targets.mean(1), np.eye(len(gram), dtype=np.float32)
    centring = identity - mean
    weights = []
    for kernel in gram.transpose(2, 0, 1):
        centred = centring @ kernel @ centring.T
        duals = np.linalg.solve(centred + (_RIDGE * centred.diagonal().mean() + 1e-4) * identity, targets)
        duals /= np.sqrt(np.einsum("pc,pc->c", duals, centred @ duals).clip(0) + 1e-6)
        weights.append(centring.T @ duals)
    return np.stack(weights, -1)


def _products(texts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Over the pieces, for each kernel."""
    left, right = (np.ascontiguousarray(own.transpose(2, 0, 1)) for own in (texts, weights))
    return (left @ right).transpose(1, 2, 0)


def _of_others(scores: np.ndarray) -> np.ndarray:
    """For each candidate, the others' mean."""
    return (scores.sum(1, keepdims=True) - scores) / (scores.shape[1] - 1)


def _shrunk(variance: np.ndarray, samples: np.ndarray | int, usual: np.ndarray) -> np.ndarray:
    """Few samples say little about a spread."""
    return (samples * variance + (4 + samples / 10) * usual) / (4 + 1.1 * samples)
