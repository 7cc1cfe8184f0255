from symbolic.models.rough import look
from symbolic.terms.build import exp, log, reals
from symbolic.terms.logic import Eq

x, y, z = reals("x y z")


def positive(_):
    return False


def test_an_identity_passes_and_a_near_identity_fails():
    assert look(Eq(log(x * y), log(x) + log(y)), [], positive).passes
    assert look(Eq(log(x * y), log(x) + log(y) * 1001 / 1000), [], positive).failed


def test_samples_are_mended_to_meet_an_equation():
    assert look(Eq(exp(z), exp(x) * exp(y)), [Eq(z, x + y)], positive).passes


def test_a_loose_bound_is_broken_on_purpose():
    assert look(x <= 500 + y, [], positive).failed


def test_hypotheses_with_no_model_pass_nothing():
    assert not look(x <= y, [x < 1, x > 2], positive).passes
