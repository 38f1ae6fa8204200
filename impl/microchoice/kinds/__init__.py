"""Each kind of classifier, with its learner, its certificate and its description."""

from microchoice.certificate.base import Certificate
from microchoice.kinds.fixed.certificate import FixedCertificate
from microchoice.kinds.perceptron.certificate import PerceptronCertificate
from microchoice.kinds.tree.certificate import TreeCertificate

__all__ = ["Certificate", "FixedCertificate", "PerceptronCertificate", "TreeCertificate"]
