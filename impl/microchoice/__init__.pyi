from . import framework as framework
from .any_classifier import CertifiedClassifier as CertifiedClassifier
from .battery.checks import check_pub as check_pub
from .comparison import compare as compare
from .doubts import DoubtError as DoubtError
from .errors import DataWarning as DataWarning
from .errors import InputError as InputError
from .estimators import CertifiedPerceptron as CertifiedPerceptron
from .estimators import CertifiedTree as CertifiedTree
from .kinds import Certificate as Certificate
from .kinds.fixed.predictions import certify_predictions as certify_predictions
from .kinds.perceptron.training import certify_perceptron as certify_perceptron
from .kinds.tree.training import certify_fitted_tree as certify_fitted_tree
from .kinds.tree.training import certify_tree as certify_tree
from .pubs.base import IidPub as IidPub
from .pubs.base import WithoutReplacementPub as WithoutReplacementPub
from .pubs.formula import pub_from_formula as pub_from_formula
from .pubs.registry import get_pub as get_pub
from .pubs.tail import pub_from_tail as pub_from_tail
from .pubs.terms import bernoulli_kl as bernoulli_kl
from .pubs.terms import binomial_tail as binomial_tail
from .pubs.terms import hypergeometric_tail as hypergeometric_tail
from .verification.checks import verify as verify

__version__: str
