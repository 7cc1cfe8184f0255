"""The term language that the kernel and the numerical evaluator share."""

from symbolic.terms import printing, tree, typesetting

# A term can show itself, although the printers are built on top of the tree.
tree.PRINTERS.update(plain=printing.plain, latex=typesetting.latex)
