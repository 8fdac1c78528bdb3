from .analysis.key_feature_result import KeyFeatures as KeyFeatures
from .api.analysis import analyze as analyze
from .api.auto import AutoClassifier as AutoClassifier
from .api.auto_numeric import AutoRegressor as AutoRegressor
from .api.auto_numeric import AutoSurvival as AutoSurvival
from .api.boruta import Boruta as Boruta
from .api.description import metafeatures as metafeatures
from .api.evaluation import evaluate as evaluate
from .api.loading import load as load
from .api.pair import Pair as Pair
from .api.prediction import predict as predict
from .api.reading import read as read
from .api.recommendation import Recommendation as Recommendation
from .api.recommendation import recommend as recommend
from .api.results import Analysis as Analysis
from .api.signature import Signature as Signature
from .api.wrapper import key_features as key_features
from .data.dataset import Dataset as Dataset
from .data.dataset import Roles as Roles
from .errors import DataWarning as DataWarning
from .errors import FsrankError as FsrankError
from .errors import InputError as InputError
from .errors import RepositoryError as RepositoryError
from .model_selection.result import Evaluation as Evaluation
from .models.prediction import Prediction as Prediction
from .models.prediction import Validation as Validation

__version__: str
