"""A proof checker for bandit theory and information theory."""
