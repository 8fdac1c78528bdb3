"""The metamodels that rank pairs from metafeatures alone."""

from fsrank.metamodels.baselines import AVERAGE_RANK, KNN, RANDOM
from fsrank.metamodels.instant import INSTANT
from fsrank.metamodels.lambdarank import LAMBDARANK, LAMBDARANK_TUNED
from fsrank.metamodels.network import NETWORK

METAMODELS = {
    metamodel.name: metamodel
    for metamodel in (RANDOM, AVERAGE_RANK, KNN, LAMBDARANK, LAMBDARANK_TUNED, NETWORK, INSTANT)
}
