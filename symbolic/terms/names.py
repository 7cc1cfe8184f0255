"""Names of variables, such as `Delta`, `mu'` or `x_1`, in the notations that print them."""

from symbolic.terms.tree import Notation

_GREEK = """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho sigma
tau upsilon phi varphi chi psi omega ell Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"""
GREEK = frozenset(_GREEK.split())


def latex_name(name: str) -> str:
    stem = name.rstrip("'")
    return ("\\" + stem if stem in GREEK else stem) + name[len(stem) :]


def notation(name: str, subscripts: int = 0, arguments: int = 0) -> Notation:
    """`name` with its first shown terms as subscripts and the rest in brackets, as in `n_T(i)`."""
    slots = [f"#{position}" for position in range(subscripts + arguments)]
    below, beside = ", ".join(slots[:subscripts]), ", ".join(slots[subscripts:])
    brackets = f"({beside})" if beside else ""
    return Notation(
        name + (f"[{below}]" if below else "") + brackets,
        latex_name(name) + (f"_{{{below}}}" if below else "") + brackets,
    )
