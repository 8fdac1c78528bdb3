"""The classifiers, by the names that tables show."""

from functools import partial

from fsrank.methods.classifiers.centroids import centroids
from fsrank.methods.classifiers.forest import forest
from fsrank.methods.classifiers.lda import lda
from fsrank.methods.classifiers.linear import logistic, svm
from fsrank.methods.classifiers.model import Classifier
from fsrank.methods.classifiers.naive_bayes import naive_bayes
from fsrank.methods.classifiers.neighbours import knn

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
