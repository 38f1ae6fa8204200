"""The rates that a certificate can bound beside the error rate. The core counts and bounds them."""
