"""The metamodels that rank pairs from metafeatures alone."""

from fsrank.metamodels.baselines import AVERAGE_RANK, KNN, RANDOM

METAMODELS = {metamodel.name: metamodel for metamodel in (RANDOM, AVERAGE_RANK, KNN)}
