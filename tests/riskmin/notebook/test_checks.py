import numpy as np
import pytest
import sympy as sp

from riskmin.notebook import check_close, check_identity, check_simulation, check_true
from riskmin.notebook._rounding import fixed, significant

x = sp.Symbol("x")
DRAWS = np.tile([-1.0, 1.0], 50)  # Mean 0, standard error 0.1005.


@pytest.mark.parametrize(
    ("check", "arguments", "options"),
    [
        (check_true, [[True, False]], {}),
        (check_identity, [(x + 1) ** 2, x**2 + 1], {}),
        (check_identity, [sp.sqrt(x**2), x], {}),
        (check_identity, [sp.Matrix([x, x]), sp.Matrix([x, 0])], {}),
        (check_identity, [sp.nan, sp.nan], {}),
        (check_close, [1.000001, 1], {}),
        (check_close, [1e-20, 0], {}),
        (check_close, [np.nan, np.nan], {}),
        (check_close, [1e300, np.inf], {}),
        (check_close, [0.1236, 0.123], {"decimals": 3}),
        (check_simulation, [DRAWS, 0.41], {}),
        (check_simulation, [DRAWS, 0.21], {"within": 2}),
        (check_simulation, [DRAWS, np.nan], {}),
        (check_simulation, [np.column_stack([DRAWS, DRAWS]), [0, 1]], {}),
    ],
)
def test_a_false_claim_raises_and_prints_nothing(check, arguments, options, capsys):
    with pytest.raises(AssertionError, match="the claim"):
        check("the claim", *arguments, **options)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("check", "arguments", "cause"),
    [
        (check_true, [np.array([], dtype=bool)], "truth values"),
        (check_true, [0.3], "truth values"),
        (check_true, [(value > 0 for value in [-1])], "truth values"),
        (check_close, [[], []], "empty"),
        (check_close, [[[1], [1]], [1, 1]], r"\(2, 1\).*\(2,\)"),
        (check_simulation, [[1.0], 1], "two or more"),
        (check_simulation, [[1.0, np.inf], 1], "finite"),
    ],
)
def test_a_check_that_could_not_fail_is_refused(check, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        check("claim", *arguments)


def test_a_true_claim_prints_one_line(capsys):
    check_close("a", [3e-17, np.inf], [-2e-17, np.inf], atol=1e-12)
    check_close("b", np.arange(9), np.arange(9))
    check_simulation("c", DRAWS, 0.4)
    assert capsys.readouterr().out.splitlines() == [
        "✓ a: 0, inf",
        "✓ b: all 9 values agree",
        "✓ c: simulated 0.00 ± 0.10, theory 0.40 (within 4 standard errors)",
    ]


@pytest.mark.parametrize("noise", [-1e-9, -2e-16, 0, 2e-16, 1e-9])
def test_noise_does_not_change_printed_digits(noise):
    assert fixed(0.5625 + noise, 3) == "0.563"
    assert fixed(-0.5625 + noise, 3) == "-0.563"
    assert fixed(noise, 3) == "0.000"
    assert significant(0.12345, 4, scale=1 + noise) == "0.123"
    assert significant(noise, 4, scale=1) == "0"


mine, theory = np.zeros((2, 40, 3))
mine[17, 2] = 7


@pytest.mark.parametrize(
    ("check", "parts"),
    [
        (
            lambda: check_close("claim", theory, mine),
            [
                "claim: false in 1 of 120 cases",
                "at [17, 2]",
                "theory is 0.0",
                "mine is 7.0",
            ],
        ),
        (lambda: check_close("claim", mine + 1, 0), ["120 of 120", "mine + 1 is 1.0"]),
        (
            lambda: check_close("claim", expected=mine.max(), got=7 + 2e-6),
            ["7 + 2e-06 is 7.000002", "mine.max() is 7.0"],
        ),
        (
            lambda: check_close(*["claim", 1, 2]),
            ["first side is 1.0", "second side is 2.0"],
        ),
        (
            lambda: check_close("claim", mine, theory[0]),
            ["mine has the shape (40, 3), but theory[0] has the shape (3,)"],
        ),
        (
            lambda: check_true("claim", mine <= theory + 1),
            ["at [17, 2]", "mine is 7.0", "theory + 1 is 1.0"],
        ),
        (
            lambda: check_true("claim", (mine >= theory) & (2 * mine < 5)),
            ["theory is 0.0", "2 * mine is 14.0"],
        ),
        (
            lambda: check_true("claim", [row.sum() < k for k, row in enumerate(mine + 3)]),
            ["at [2]", "row.sum() is 9.0", "k is 2"],
        ),
        (
            lambda: check_true("claim", np.isclose(mine, theory)),
            ["mine is 7.0", "theory is 0.0"],
        ),
        (lambda: check_true("claim", (mine[17] < 1).all()), ["mine[17] is [0. 0. 7.]"]),
        (
            lambda: check_simulation("claim", DRAWS + 7, x.subs(x, 1)),
            ["the mean of DRAWS + 7 is 7.0", "x.subs(x, 1) is 1.0", "errors, is 0.40"],
        ),
        (
            lambda: check_identity("claim", sp.diag(1, x), sp.eye(2)),
            ["at [1, 1]", "sp.diag(1, x) is x", "sp.eye(2) is 1", "simplified, is x - 1"],
        ),
    ],
)
def test_a_failure_names_each_side_by_its_code_and_stays_short(check, parts):
    with pytest.raises((AssertionError, ValueError)) as failure:
        check()
    shown = "\n".join(failure.value._render_traceback_())
    assert [part for part in parts if part not in shown] == [], shown
    assert len(shown) < 400 and "expected " not in shown


def test_a_failure_shows_no_random_side_that_it_did_not_compare():
    rng, limit = np.random.default_rng(0), -9
    with pytest.raises(AssertionError) as failure:
        check_true("claim", rng.random() < limit)
    assert str(failure.value) == "claim: false\n    limit is -9"
