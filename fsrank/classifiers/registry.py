"""The classifiers, by the names that tables show."""

from functools import partial

from fsrank.classifiers.centroids import centroids
from fsrank.classifiers.forest import forest
from fsrank.classifiers.lda import lda
from fsrank.classifiers.linear import logistic, svm
from fsrank.classifiers.model import Classifier
from fsrank.classifiers.naive_bayes import naive_bayes
from fsrank.classifiers.neighbours import knn

CLASSIFIERS: dict[str, Classifier] = {
    "logistic": logistic,
    "svm": svm,
    "naive_bayes": naive_bayes,
    "lda": lda,
    "centroids": centroids,
    "knn": knn,
    "forest": forest,
}

AT_SCIKIT_LEARN_DEFAULTS: dict[str, Classifier] = CLASSIFIERS | {
    "logistic": partial(logistic, cost=1),
    "svm": partial(svm, cost=1),
    "naive_bayes": partial(naive_bayes, smoothing=1e-9),
}
