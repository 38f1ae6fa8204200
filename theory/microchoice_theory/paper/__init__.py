"""What Gat (2003) states: one module for a section or a result, each claim beside its formulas."""
