"""Make the cases of a coding exercise from its solution. This is for authors."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from riskmin.notebook.exercises import Case, attempt, fault, fingerprint, seal, unseal


@dataclass(frozen=True, kw_only=True)
class CaseRecipe:
    """How to test a coding exercise. Assign it to `hidden_cases`, after the solution.

    ``riskmin refresh`` runs the solution on these cases, and stores them sealed in the
    cell that calls `check_exercise`.

    Parameters
    ----------
    examples
        Cases worked out by hand, simplest first. They also test the solution.
    random
        Takes a NumPy generator, and returns a tuple of arguments. It should vary every
        argument, and round its numbers, since a reader sees the call that she fails.
    count
        How many random cases follow the examples.
    mistakes
        Each key is a hint, and its value a wrong function. A reader whose function
        returns the same results gets that hint. A wrong function may call the solution.
    """

    examples: Sequence[Case]
    random: Callable[[np.random.Generator], tuple[Any, ...]]
    count: int = 16
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)

    def sealed(self, solution: Callable[..., Any], seed: int = 0) -> str:
        """Return the text that `check_exercise` takes as its cases."""
        rng = np.random.default_rng(seed)
        cases = list(self.examples)
        for _ in range(self.count):
            arguments = self.random(rng)
            if not isinstance(arguments, tuple):
                raise ValueError(f"random must return a tuple, got {arguments!r}")
            result = attempt(solution, arguments)
            if result is None or isinstance(result, Exception):
                raise ValueError(f"on {arguments}, the solution {fault(result, 0)}")
            # Digits beyond those that are compared would only lengthen the text.
            short = np.vectorize(lambda x: float(f"{x:.9g}"), otypes=[float])(result)
            cases.append(Case(arguments, short))

        cases, _ = unseal(seal(cases, {}))  # From here on, they are as a reader gets them.
        if problem := _first_fault(solution, cases):
            raise ValueError(f"the solution fails a case: {problem}")
        for hint, wrong in self.mistakes.items():
            results = [attempt(wrong, case.arguments) for case in cases]
            if all(isinstance(result, Exception) for result in results):
                raise ValueError(f"the mistake {hint!r} always raises {results[0]!r}")
            if not _first_fault(wrong, cases):
                raise ValueError(f"the mistake {hint!r} passes every case: add an example")
        known = {h: round(fingerprint(f, cases), 7) for h, f in self.mistakes.items()}
        return seal(cases, known)


def _first_fault(function: Callable[..., Any], cases: Sequence[Case]) -> str | None:
    for case in cases:
        if problem := fault(attempt(function, case.arguments), case.expected):
            return f"on {case.arguments}, it {problem}"
    return None
