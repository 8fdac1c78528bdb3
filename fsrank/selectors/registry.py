"""The selectors, by the names that tables show."""

from fsrank.selectors.boruta import boruta
from fsrank.selectors.chi2 import chi2
from fsrank.selectors.elastic_net import elastic_net
from fsrank.selectors.fisher import fisher
from fsrank.selectors.forest import forest
from fsrank.selectors.kruskal import kruskal
from fsrank.selectors.moderated import moderated
from fsrank.selectors.mrmr import mrmr
from fsrank.selectors.mutual_information import mutual_information
from fsrank.selectors.ranking import Selector
from fsrank.selectors.relieff import relieff
from fsrank.selectors.svm_rfe import svm_rfe

SELECTORS: dict[str, Selector | None] = {
    "chi2": chi2,
    "fisher": fisher,
    "relieff": relieff,
    "forest": forest,
    "moderated": moderated,
    "kruskal": kruskal,
    "mutual_information": mutual_information,
    "mrmr": mrmr,
    "elastic_net": elastic_net,
    "svm_rfe": svm_rfe,
    "boruta": boruta,
    "none": None,
}
