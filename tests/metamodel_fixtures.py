"""Small made-up knowledge bases, in which the first metafeatures decide the best pairs."""

import numpy as np

from fsrank.metamodels.knowledge import KnowledgeBase, ScoredDataset
from fsrank.metamodels.metafeatures.landmarks import PLAIN
from fsrank.metamodels.metafeatures.paper import PAPER_NAMES
from fsrank.metamodels.metafeatures.signal import SIGNAL_NAMES
from fsrank.model_selection.protocols import PAPER
from fsrank.model_selection.result import Evaluation

SIZES = np.tile([1, 5, 20], (12, 1))


def evaluation(scores, repeats=30, noise=0.02, seed=0):
    """Flat curves, whose noise is partly shared within a repeat."""
    random = np.random.default_rng(seed)
    luck = random.normal(0, noise, (repeats, 12)) + random.normal(0, noise, (repeats, 1))
    curves = np.repeat((scores + luck)[..., None], SIZES.shape[1], axis=-1)
    return Evaluation(PAPER, 0, PAPER.pairs, SIZES, {"gmean": curves})


def known(number, study=None, sample_hashes=(), repeats=6):
    random = np.random.default_rng(number)
    described = {name: random.normal() for name in (*PAPER_NAMES, *SIGNAL_NAMES)}
    trend = random.choice([-1, 1]) * random.uniform(0.5, 1.5)
    described |= {name: trend + random.normal(0, 0.2) for name in PAPER_NAMES[:15]}
    scores = 0.8 + trend * np.linspace(-0.05, 0.05, 12) + random.normal(0, 0.005, 12)
    landmarks = random.normal(0.8, 0.01, len(PLAIN.names))
    landmarks[list(map(PLAIN.place_of, PAPER.pairs))] += scores - 0.8
    curves = evaluation(scores, repeats, noise=0.005, seed=number)
    return ScoredDataset(
        name=f"set_{number}",
        study=study,
        fingerprint=f"{number:064x}",
        sample_hashes=np.array(sample_hashes, np.uint32),
        metafeatures=described
        | dict(zip(PLAIN.names, landmarks, strict=True))
        | {"log_samples": 4},
        scores=curves.mean_curves.max(axis=1),
        evaluation=curves,
    )


def knowledge(count):
    return KnowledgeBase(PAPER, tuple(map(known, range(count))))
