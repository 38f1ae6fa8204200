"""The perceptron of §6.1."""
