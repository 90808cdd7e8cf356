"""Simulated tables whose structure is known. The target is always ``y``."""

import numpy as np
import pandas as pd


def plain(rng, n=400, columns=3):
    X = rng.normal(size=(n, columns)).round(3)
    y = 2 * X[:, 0] + rng.normal(size=n)
    return pd.DataFrame(X).add_prefix("x").assign(y=y.round(3))


def plus(table, effect, **columns):
    return table.assign(y=(table.y + effect).round(3), **columns)


def shuffled(rng, table):
    return table.iloc[rng.permutation(len(table))].reset_index(drop=True)


def drifting(rng, clock, each=1):
    """A rising level, with ``each`` rows at every moment of the clock ``c``."""
    moment = np.arange(len(clock)).repeat(each)
    return plus(plain(rng, len(moment)), 4 * moment / len(clock), c=np.array(clock)[moment])


def grouped(rng, who, names="s{}".format, traits=0):
    """Each value of ``c`` has a level of its own, and perhaps traits that never change."""
    level, *fixed = rng.normal(size=(1 + traits, who.max() + 1)).round(2)[:, who]
    columns = {f"t{k}": trait for k, trait in enumerate(fixed)}
    return plus(plain(rng, len(who)), 2 * level, c=list(map(names, who)), **columns)


def panel(rng, subjects, moments):
    who, when = np.divmod(np.arange(subjects * len(moments)), len(moments))
    table = grouped(rng, who, traits=1)
    return plus(table, 4 * when / len(moments), when=np.array(moments)[when])


def with_effect(rng, values, curve):
    return plus(plain(rng, len(values)), curve(values), c=values)


def houses(rng, n=4000):
    """Postal codes of unequal sizes, each of which nearly fixes the coordinates."""
    code = rng.choice(25, n, p=rng.dirichlet(np.full(25, 5)))
    north, east = rng.random((2, 25))[:, code] + rng.normal(0, 0.02, (2, n))
    table = grouped(rng, code, lambda k: 98001 + 3 * k)
    return table.assign(north=north.round(2), east=east.round(2))


def uneven(rng, count=40):
    """Between 3 and 60 rows for each subject."""
    return np.arange(count).repeat(rng.integers(3, 60, count))


def coarse(rng, n=2000):
    """Answers on a five-point scale, which go together and often agree by chance."""
    mood = rng.normal(size=(n, 1))
    answers = (2 + mood + rng.normal(0, 0.7, (n, 6))).round().clip(0, 4).astype(int)
    return pd.DataFrame(answers, columns=[*"abcde", "y"])


def visits(count, each):
    return np.arange(count).repeat(each)


def days(count, form="%Y-%m-%d"):
    return pd.date_range("2021-01-01", periods=count).strftime(form)


RANDOM, LATER, NEW = "new rows like these", "later rows", "rows with a new 'c'"
LATER_NEW = "later rows with a new 'c'"

# Each kind of table, with the rows that a careful analyst would test on.
KINDS = {
    "independent": (RANDOM, plain),
    "coarse answers": (RANDOM, coarse),
    "sorted by the target": (
        RANDOM,
        lambda r: plain(r).sort_values("y").assign(n=range(400)),
    ),
    "sorted by a feature": (RANDOM, lambda r: plain(r).sort_values("x0")),
    "sorted by a category": (RANDOM, lambda r: grouped(r, visits(5, 80))),
    "sorted by a size": (
        RANDOM,
        lambda r: with_effect(r, np.sort(r.lognormal(0, 0.8, 900)), lambda c: 100 * c**1.7),
    ),
    "numbered rows": (RANDOM, lambda r: plain(r).assign(c=range(1, 401))),
    "an age": (RANDOM, lambda r: with_effect(r, r.integers(18, 80, 400), lambda a: a / 30)),
    "sorted by age": (
        RANDOM,
        lambda r: with_effect(r, np.sort(r.integers(18, 80, 400)), np.sqrt),
    ),
    "a year of building": (
        RANDOM,
        lambda r: with_effect(r, r.integers(1950, 2020, 400), lambda year: year / 10),
    ),
    "an hour of the day": (
        RANDOM,
        lambda r: shuffled(
            r, with_effect(r, np.arange(480) % 24, lambda h: 3 * np.sin(h / 4))
        ),
    ),
    "a product type": (RANDOM, lambda r: grouped(r, r.integers(10, size=600), traits=1)),
    "districts": (RANDOM, lambda r: grouped(r, r.integers(30, size=900))),
    "numbered districts": (RANDOM, lambda r: grouped(r, r.integers(30, size=900), int)),
    "postal codes with coordinates": (RANDOM, houses),
    "dates": (LATER, lambda r: shuffled(r, drifting(r, days(400)))),
    "dates as numbers": (LATER, lambda r: drifting(r, days(400, "%Y%m%d").astype(int))),
    "years": (LATER, lambda r: shuffled(r, drifting(r, range(2016, 2024), 50))),
    "years and months": (
        LATER,
        lambda r: drifting(r, range(24), 10).assign(
            year=lambda t: 2022 + t.c // 12, month=lambda t: t.pop("c") % 12 + 1
        ),
    ),
    "seasons": (
        LATER,
        lambda r: drifting(r, [f"20{k}/{k + 1}" for k in range(13, 22)], 40),
    ),
    "weeks": (LATER, lambda r: shuffled(r, drifting(r, range(1, 81), 5))),
    "seconds since 1970": (
        LATER,
        lambda r: shuffled(r, drifting(r, np.sort(r.integers(16e8, 17e8, 400)))),
    ),
    "days as Excel counts them": (
        LATER,
        lambda r: shuffled(r, drifting(r, np.sort(r.integers(44000, 45500, 400)))),
    ),
    "a running number": (LATER, lambda r: shuffled(r, drifting(r, range(400)))),
    "only the order of the file": (
        LATER,
        lambda r: drifting(r, range(400)).drop(columns="c"),
    ),
    "people": (NEW, lambda r: grouped(r, visits(60, 6))),
    "people, shuffled": (NEW, lambda r: grouped(r, r.integers(60, size=360))),
    "numbered people": (NEW, lambda r: grouped(r, visits(60, 6), int)),
    "numbered people, shuffled": (
        NEW,
        lambda r: grouped(r, r.integers(60, size=360), lambda k: 7919 * k % 10007),
    ),
    "people with traits": (NEW, lambda r: grouped(r, visits(60, 6), traits=5)),
    "few people, many rows": (
        NEW,
        lambda r: grouped(r, r.integers(20, size=900), traits=2),
    ),
    "people with unequally many rows": (NEW, lambda r: grouped(r, uneven(r))),
    "people with unequally many rows, shuffled": (
        NEW,
        lambda r: shuffled(r, grouped(r, uneven(r), traits=1)),
    ),
    "people who seldom return": (NEW, lambda r: grouped(r, r.integers(600, size=600))),
    "a diagnosis for each person": (
        NEW,
        lambda r: grouped(r, visits(40, 8), int, 3).assign(y=lambda t: t.c < 20),
    ),
    "shops by day": (LATER_NEW, lambda r: panel(r, 20, days(40))),
    "firms by year": (LATER_NEW, lambda r: panel(r, 11, range(1990, 2010))),
}
