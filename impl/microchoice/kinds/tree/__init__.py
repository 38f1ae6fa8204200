"""Decision trees: grown by scikit-learn, then routed, counted and pruned here."""
