"""Each component's nearest peer, with the coding that the peer needs to take a raw table."""

from imblearn import over_sampling as over, under_sampling as under
from imblearn.ensemble import BalancedBaggingClassifier
from sklearn import ensemble
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    KBinsDiscretizer,
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    QuantileTransformer,
    StandardScaler,
)
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

NUMBERS, LABELS = (make_column_selector(dtype_include=kind) for kind in ("number", "category"))


def coding(numbers, labels, **options):
    return make_column_transformer((numbers, NUMBERS), (labels, LABELS), **options)


def on_codes(last):
    return make_pipeline(coding(SimpleImputer(), OrdinalEncoder()), last)


def on_one_hot(last, sparse=0.3):
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    return make_pipeline(coding(numbers, OneHotEncoder(), sparse_threshold=sparse), last)


def on_numbers(step):
    return coding(step, "drop")


def tree():
    return DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2)


def three():
    members = on_codes(tree()), on_codes(GaussianNB()), on_one_hot(LogisticRegression())
    return list(zip("abc", members))


# Where the defaults need more, or would set unequal work side by side.
SPECS = {
    "keep": "keep(columns=[x0, c0])",
    "drop": "drop(columns=x0)",
    "derive": "derive(expression='log(x0) * x1')",
    "id3": "discretize | id3",
    "threshold": "threshold(cutoff=0.3)",
    "cost_sensitive": "cost_sensitive(costs={k1: {k0: 5}})",
    "metacost": "metacost(costs={k1: {k0: 5}})",
    "tune": "tune(base=c45, grid={min_leaf: [2, 20]}, folds=5)",
    "stacking": "stacking(bases=[c45, naive_bayes, logistic], folds=5)",
    "balanced_subsets": "balanced_subsets(base=c45, n=10)",
    "ga_select": "ga_select(population=10, patience=3)",
}
SCIKIT_LEARN = {
    "c45": lambda: on_codes(tree()),
    "cart": lambda: on_codes(DecisionTreeClassifier(min_samples_leaf=20)),
    "cart_regressor": lambda: on_codes(DecisionTreeRegressor(min_samples_leaf=20)),
    "random_tree": lambda: on_codes(DecisionTreeClassifier(max_features="sqrt")),
    "random_forest": lambda: on_codes(ensemble.RandomForestClassifier()),
    "gradient_boosting": lambda: on_codes(
        ensemble.HistGradientBoostingClassifier(
            learning_rate=0.05, max_iter=200, max_leaf_nodes=20, early_stopping=False
        )
    ),
    "naive_bayes": lambda: on_codes(GaussianNB()),
    "logistic": lambda: on_one_hot(LogisticRegression(C=1e8, max_iter=1000)),
    "lda": lambda: on_one_hot(LinearDiscriminantAnalysis(solver="lsqr"), sparse=0),
    "knn": lambda: on_one_hot(KNeighborsClassifier()),
    "svm": lambda: on_one_hot(SVC(probability=True)),
    "mlp": lambda: on_one_hot(MLPClassifier(early_stopping=True)),
    "bagging": lambda: on_codes(ensemble.BaggingClassifier(tree())),
    "adaboost": lambda: on_codes(ensemble.AdaBoostClassifier(tree(), n_estimators=10)),
    "random_subspace": lambda: on_codes(
        ensemble.BaggingClassifier(tree(), max_features=0.5, bootstrap=False)
    ),
    "balanced_subsets": lambda: on_codes(BalancedBaggingClassifier(tree())),
    "vote": lambda: ensemble.VotingClassifier(three(), voting="soft"),
    "stacking": lambda: ensemble.StackingClassifier(three()),
    "calibrate": lambda: on_codes(CalibratedClassifierCV(tree(), ensemble=False)),
    "tune": lambda: on_codes(GridSearchCV(tree(), {"min_samples_leaf": [2, 20]})),
    "impute": lambda: on_numbers(SimpleImputer()),
    "standardize": lambda: on_numbers(StandardScaler()),
    "normalize": lambda: on_numbers(MinMaxScaler()),
    "quantile": lambda: on_numbers(QuantileTransformer(output_distribution="normal")),
    "discretize": lambda: on_numbers(
        make_pipeline(SimpleImputer(), KBinsDiscretizer(10, encode="ordinal"))
    ),
    "one_hot": lambda: coding("passthrough", OneHotEncoder(), sparse_threshold=0),
    "pca": lambda: on_numbers(make_pipeline(SimpleImputer(), StandardScaler(), PCA(0.95))),
    "rank_select": lambda: on_codes(SelectKBest(mutual_info_classif, k=5)),
}
IMBALANCED_LEARN = {
    "random_under": under.RandomUnderSampler,
    "random_over": over.RandomOverSampler,
    "smote": over.SMOTE,
    "borderline_smote": over.BorderlineSMOTE,
    "adasyn": over.ADASYN,
    "kmeans_smote": lambda: over.KMeansSMOTE(cluster_balance_threshold=0.001),
    "near_miss": under.NearMiss,
    "tomek": under.TomekLinks,
    "enn": under.EditedNearestNeighbours,
    "oss": under.OneSidedSelection,
    "ncr": under.NeighbourhoodCleaningRule,
    "cluster_under": under.ClusterCentroids,
}
SELECTING = "meta.AttributeSelectedClassifier", "-W", "weka.classifiers.rules.ZeroR"
WEKA = {
    "bayes_net": ("bayes.BayesNet",),
    "one_r": ("rules.OneR",),
    "random_committee": ("meta.RandomCommittee",),
    "cfs": SELECTING,
}
