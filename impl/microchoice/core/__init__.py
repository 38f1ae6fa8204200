"""From error counts to risk bounds. These see integers and L = ln(1/δ), never a feature."""
