"""A hint that makes no sense is the author's mistake, and no failure of stepcheck."""

import pytest

import symbolic
from symbolic.script import cases, induction, theorem


@theorem()
def unfinished(s):
    raise NotImplementedError("to do")


@pytest.mark.parametrize(
    ("hint", "cause"),
    [
        (lambda x, n: cases(x), "split on a proposition"),
        (lambda x, n: induction(x), "on an integer"),
        (lambda x, n: induction(n, x > 0), "from a number"),
        (lambda x, n: unfinished, "unfinished, which this step cites, cannot be stated: to do"),
    ],
)
def test_it_is_bad_input_at_the_line_of_its_step(hint, cause):
    @theorem()
    def mine(s):
        (x,), (n,) = s.reals("x"), s.integers("n")
        return s.have(x**2 + n**2 >= 0, by=hint(x, n))

    with pytest.raises(symbolic.InputError, match=cause) as raised:
        symbolic.verify(mine)
    assert raised.value.file == __file__
