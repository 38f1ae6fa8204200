"""What goes beyond the paper: more PUBs, more methods, and trees."""
