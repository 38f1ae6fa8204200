"""The checks of `check_pub`."""
