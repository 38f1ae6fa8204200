"""From the public functions to a certificate, for every kind, method and option that the registry has."""
