from pukeko import Declaration, Handles, hookimpl, lazy_classes

CART = Declaration(
    "cart",
    "pukeko_cart.models:CART",
    "Breiman's binary tree, by Gini or twoing, with surrogates.",
    handles=Handles.ANY_TABLE,
    aliases=["SimpleCart", "CRT"],
)
CART_REGRESSOR = Declaration(
    "cart_regressor",
    "pukeko_cart.models:CARTRegressor",
    "Breiman's binary tree for a numeric target, by least squares.",
    handles=Handles.ANY_TABLE,
)
__getattr__ = lazy_classes(CART, CART_REGRESSOR)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [CART]


@hookimpl
def pukeko_regressors() -> list[Declaration]:
    return [CART_REGRESSOR]
