"""The term language that the kernel and the numerical evaluator share."""
