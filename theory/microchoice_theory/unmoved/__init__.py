"""Claims that do not yet stand beside their formulas."""
