import json
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import hypergeom
from support import SAMPLES, cells, kinds, note

import workbench as wb
from workbench.core import documents
from workbench.core.errors import Stopped
from workbench.project import Draft, Project, Result
from workbench.results.rule_query import RuleQuery

BOOKS = (
    "ChildBks YouthBks CookBks DoItYBks RefBks ArtBks GeogBks ItalCook ItalAtlas ItalArt Florence"
)
FIXTURE = Path(__file__).parent / "fixtures" / "rules-version-1.json"


def long_table(baskets):
    lines = [(number, item) for number, basket in enumerate(baskets) for item in basket or [""]]
    return wb.load(pd.DataFrame(lines, columns=["basket", "item"]), ident="basket", target="item")


def mine(baskets, **options):
    return wb.Associate(baskets="long", **options).fit(long_table(baskets))


def found(rules, measure="count"):
    table = rules.table
    sides = zip(
        map(frozenset, table["antecedent"]), map(frozenset, table["consequent"]), strict=True
    )
    return dict(zip(sides, table[measure], strict=True))


def subsets(items):
    return [frozenset(each) for size in range(1, len(items)) for each in combinations(items, size)]


# From R's arules: baskets, rules, the sums of their counts and lifts, and non-redundant rules.
@pytest.mark.parametrize(
    ("name", "support", "confidence", "expected"),
    [
        ("dvdtrans.csv", 0.1, 0.1, (10, 117, 154, 372.9047619, 57)),
        ("dvdtrans.csv", 0.1, 0.8, (10, 77, 100, 295.3809524, 28)),
        ("faceplate.csv", 0.2, 0.5, (10, 15, 42, 18.53174603, 10)),
        ("charles_book_club.csv", 0.05, 0.5, (4000, 72, 25001, 136.3678194, 72)),
        ("groceries.csv", 0.001, 0.5, (9835, 5668, 92971, 18490.72576, 5096)),
        ("retail.dat", 0.0005, 0.5, (88162, 15321, 1899368, 219028.6231, 12602)),
        ("mushroom.dat", 0.15, 0.8, (8124, 593599, 940432938, 1168300.124)),
    ],
)
def test_rules_agree_with_arules(request, name, support, confidence, expected):
    path = SAMPLES / name
    path = path if path.exists() else request.getfixturevalue("public") / "baskets" / name
    data = wb.load(path, inputs=BOOKS.split() if "book" in name else ())
    rules = wb.Associate(support=support, confidence=confidence).fit(data)
    table = rules.table
    figures = (
        rules.sets.baskets,
        len(table),
        table["count"].sum(),
        table["lift"].sum(),
        len(rules.without_redundant()),
    )
    assert figures[: len(expected)] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("left", "expected"),
    [
        (
            "citrus fruit",
            [
                102,
                0.01037112354,
                0.5862068966,
                0.01769191662,
                3.029608422,
                0.00694786809,
                1.949059481,
                175.0580659,
                0.1334147605,
                6.182676291,
                2.217391304,
                1,
                9.123465634e-31,
            ],
        ),
        (
            "tropical fruit",
            [
                121,
                0.01230299949,
                0.5845410628,
                0.02104728012,
                3.020999134,
                0.008230505941,
                1.941244488,
                207.2034422,
                0.1451480818,
                6.19480333,
                2.240740741,
                1,
                3.598942869e-36,
            ],
        ),
        (
            "rolls/buns",
            [
                120,
                0.01220132181,
                0.5020920502,
                0.02430096594,
                2.594889813,
                0.007499264039,
                1.619792116,
                149.4856406,
                0.1232856577,
                4.418763579,
                1.967213115,
                1,
                1.856001687e-27,
            ],
        ),
    ],
)
def test_measures_agree_with_arules(public, left, expected):
    rules = wb.Associate(support=0.01, confidence=0.5).fit(
        wb.load_baskets(public / "baskets/groceries.csv")
    )
    table = rules.with_measures(
        "chi_squared", "phi", "odds_ratio", "hyper_lift", "hyper_confidence", "fisher_p"
    )
    place = list(found(rules)).index(
        (frozenset({left, "root vegetables"}), frozenset({"other vegetables"}))
    )
    assert table.iloc[place, 2:].tolist() == pytest.approx(expected, rel=1e-8, abs=0)


@pytest.mark.kernels
def test_tail_probabilities_agree_with_scipy():
    data = wb.load(SAMPLES / "charles_book_club.csv", inputs=["M", "R", "F", "Gender"])
    rules = wb.Associate(baskets="off", support=0.001, confidence=0).fit(data)
    counts = rules.counts
    chance = hypergeom(4000, counts.left, counts.right)
    more, fewer = chance.sf(counts.both - 1), chance.cdf(counts.both)
    assert rules.measure("fisher_p") == pytest.approx(more, rel=1e-7, abs=1e-290)
    assert rules.measure("corrected_p") == pytest.approx(np.minimum(more * len(rules), 1), rel=1e-7)
    assert rules.measure("hyper_lift") == pytest.approx(counts.both / chance.ppf(0.99))
    weak = (np.minimum(more, fewer) * len(rules) > 0.05) | (counts.both < 5)
    assert 0 < weak.sum() < len(rules)
    assert rules.by_chance().tolist() == weak.tolist() == sorted(weak)
    for part in (weak, ~weak):
        assert rules.table["lift"][part].is_monotonic_decreasing


@pytest.mark.kernels
@settings(max_examples=250)
@given(
    kinds_of_basket=st.lists(st.frozensets(st.sampled_from("abcdef")), min_size=1, max_size=12),
    copies=st.sampled_from([1, 1, 23]),
    support=st.fractions(0, Fraction(1, 2), max_denominator=12),
    confidence=st.fractions(0, 1, max_denominator=7),
    lift=st.sampled_from([0, 1, Fraction(6, 5)]),
    lengths=st.lists(st.integers(2, 6), min_size=2, max_size=2).map(sorted),
    demanded=st.tuples(*[st.frozensets(st.sampled_from("abc"), max_size=2)] * 3),
    several=st.booleans(),
)
def test_every_option_agrees_with_brute_force(
    kinds_of_basket, copies, support, confidence, lift, lengths, demanded, several
):
    left, right, left_out = demanded[0], demanded[1], demanded[2] - demanded[0] - demanded[1]
    whole = [frozenset("abcdef"), *kinds_of_basket] * copies
    rules = mine(
        [sorted(basket) for basket in whole],
        support=float(support),
        confidence=float(confidence),
        min_lift=float(lift),
        min_length=lengths[0],
        max_length=lengths[1],
        left=left,
        right=right,
        leave_out=left_out,
        several_right=several,
    )
    baskets, total = [basket - left_out for basket in whole], len(whole)
    count = {items: sum(items <= basket for basket in baskets) for items in subsets("abcdefg")}
    wanted = {
        items
        for items, n in count.items()
        if n
        and n >= support * total
        and (not left or items & left)
        and (not right or items & right)
    }
    sets = {items for items in wanted if len(items) <= lengths[1]}
    expected = {
        (items - then, then): Fraction(count[items], count[items - then])
        for items in sets
        for then in subsets(items)
        if len(items) >= lengths[0]
        and (several or len(then) == 1)
        and (not left or (items - then) & left)
        and (not right or then & right)
        and count[items] >= confidence * count[items - then]
        and count[items] * total >= lift * count[items - then] * count[then]
    }
    assert found(rules) == {sides: count[sides[0] | sides[1]] for sides in expected}
    assert found(rules, "lift") == pytest.approx(
        {(a, b): share * total / count[b] for (a, b), share in expected.items()}
    )
    assert set(found(rules.without_redundant())) == {
        (a, b)
        for (a, b), share in expected.items()
        if all(expected.get((part, b), -1) < share for part in subsets(a))
    }
    for kind, keeps in {
        "frequent": lambda items: True,
        "closed": lambda items: all(count[other] < count[items] for other in sets if other > items),
        "maximal": lambda items: not any(other > items for other in sets),
    }.items():
        assert set(map(frozenset, rules.itemsets(kind)["items"])) == set(filter(keeps, sets))
    if expected and not left and not right:
        assert ("capped" in kinds(rules.notes)) == (wanted != sets)

    weak = dict(zip(found(rules), rules.by_chance(), strict=True))
    scored = rules.score(top=2)
    for row, basket in enumerate(baskets[: len(kinds_of_basket) + 1]):
        best = {}
        for (a, b), share in expected.items():
            for item in b - basket if a <= basket and share * total > count[b] else ():
                best[item] = min(best.get(item, (2, 0)), (weak[a, b], -float(share)))
        told = [
            (scored.loc[row, f"recommend_{n}"], scored.loc[row, f"recommend_{n}_confidence"])
            for n in (1, 2)
        ]
        assert [best[item] for item, _ in told if pd.notna(item)] == sorted(best.values())[:2]
        assert all(share == -best[item][1] for item, share in told if pd.notna(item))


def test_a_rule_on_a_threshold_is_kept():
    baskets = ["ab"] * 7 + ["a"] * 93
    assert len(mine(baskets, support=0.07, confidence=0.07)) == 2
    assert len(mine(baskets, support="7%", confidence=0.0701)) == 1
    assert len(mine(baskets, support=0.0701)) == 0


def test_a_length_cap_is_noted():
    baskets = ["abcdefghijkl"] * 5
    capped, whole = (mine(baskets, support=0.5, min_length=3, max_length=most) for most in (10, 12))
    assert (len(capped.itemsets()), len(whole.itemsets())) == (4082, 4095)
    assert note(capped.notes, "capped").remedy.changes == {"max_length": 12}
    assert "capped" not in kinds(whole.notes)


@pytest.mark.parametrize(("several", "number"), [(False, 1016), (True, 6050)])
def test_the_export_holds_every_rule(tmp_path, several, number):
    rules = mine(["abcdefgh"] * 5, support=0.5, confidence=0.5, several_right=several)
    rules.write(tmp_path / "rules.csv")
    heading, *rows = cells(tmp_path / "rules.csv")
    assert heading == rules.table.columns.tolist()
    assert len({tuple(row[:2]) for row in rows}) == len(rows) == len(rules.table) == number


def test_an_explosion_is_refused_with_a_support_that_fits():
    baskets = [[f"item {n}" for n in range(60)], *[["tea", "milk"]] * 4]
    with pytest.raises(wb.WorkbenchError, match=r"more than 10,000,000.*support of 0.4") as refusal:
        mine(baskets, support=0.2)
    assert len(mine(baskets, **refusal.value.remedy.changes)) == 2
    with pytest.raises(wb.WorkbenchError, match=r"more than 1,000 rules.*lower Max length"):
        mine(["abcdefgh"] * 5, max_rules=1000)


def test_nothing_found_names_the_threshold_to_lower():
    baskets = ["abc", "abc", "ab", "ab", "ac", "ac", "bc", "bc"]
    assert len(mine(baskets, support=0.25, confidence=0.6)) == 6
    for asked, said in [
        ({"support": 0.25, "confidence": 0.9}, "highest confidence is 0.667"),
        ({"support": 0.25, "min_lift": 2}, "highest lift is 0.889"),
        ({"support": 0.6}, "lower Min support"),
    ]:
        none = note(mine(baskets, **asked).notes, "no-rules")
        assert said in none.text
        assert len(mine(baskets, **asked | none.remedy.changes)) > 0
    assert "at any support" in note(mine(["a", "b", "a"]).notes, "no-rules").text


def test_the_support_is_chosen_when_asked_or_needed():
    groceries = wb.load_sample("grocery_baskets")
    for method, about in ((wb.Associate(), 200), (wb.Associate(about=2000), 2000)):
        rules = method.fit(groceries)
        assert len(rules) == pytest.approx(about, rel=0.15)
        assert str(rules.support) in note(rules.notes, "auto-support").text
        assert found(wb.Associate(support=rules.support).fit(groceries)) == found(rules)
    assert wb.Associate().fit(wb.load_sample("faceplate")).support == 0.1


def test_the_same_rules_on_any_number_of_threads(monkeypatch):
    groceries, tables = wb.load_sample("grocery_baskets"), []
    for threads in ("1", "8"):
        monkeypatch.setenv("WORKBENCH_THREADS", threads)
        tables.append(list(found(wb.Associate(support=0.002).fit(groceries)).items()))
    assert tables[0] == tables[1]


def test_a_long_search_can_be_stopped():
    calls = []

    def stop(done):
        calls.append(done)
        if len(calls) > 8:
            raise Stopped

    with pytest.raises(Stopped):
        wb.Associate(support=0.5).fit(long_table([[f"item {n}" for n in range(60)]] * 2), stop)


def test_a_partition_keeps_baskets_whole():
    data = wb.load(
        long_table(["abc"] * 100).frame, ident="basket", target="item", partition=(70, 15, 15)
    )
    rules = wb.Associate().fit(data)
    assert set(rules.table["count"]) == {70}
    assert len(rules.score(rows="test")) == 15


@pytest.mark.kernels
def test_queries_filter_and_fold():
    rules = mine([["red cup", "blue cup", "green cup"]] * 6 + [["tea", "milk"]] * 9 + [["tea"]] * 9)
    assert len(RuleQuery(left="RED, blue").answer(rules).rows) == 1
    assert len(RuleQuery(right="cup", hide_redundant=True).answer(rules).rows) == 6
    assert len(RuleQuery(ranges={"confidence": (0.5, 0.5)}).answer(rules).rows) == 1
    folded = RuleQuery(fold=True).answer(rules)
    assert folded.family_sizes.values.array[folded.rows].tolist() == [9, 2]
    assert len(RuleQuery(family=folded.rows[1]).answer(rules).rows) == 2


def test_a_rule_in_words():
    rules = mine([["tea", "milk"]] * 30 + [["tea"]] * 10 + [["jam"]] * 60, right="Milk")
    assert (
        rules.sentence(0)
        == "Of the 40 baskets with tea, 30 also hold milk: 75%, against 30% of all baskets. "
        "That is 2.5 times as often."
    )


def test_saved_rules_open_whole_and_score_another_layout(write, tmp_path):
    rules = wb.Associate(support=0.2, confidence=0.5).fit(wb.load_sample("faceplate"))
    rules.save(tmp_path / "rules.json")
    for loaded in map(wb.load_model, (tmp_path / "rules.json", FIXTURE)):
        assert found(loaded, "lift") == found(rules, "lift")
        assert len(loaded.without_redundant()) == 10
        scored = loaded.score(wb.load_baskets(write("Green,Pink / Yellow")), top=1)
        assert scored["recommend_1"].fillna("").tolist() == ["Red", ""]
    assert rules.recommend("green")[["item", "confidence"]].to_numpy().tolist() == [
        ["Red", 1],
        ["White", 1],
    ]


@pytest.mark.parametrize(
    ("part", "key", "value"),
    [
        ("itemsets", "parent", 99),
        ("itemsets", "item", -3),
        ("itemsets", "count", 11),
        ("rules", "antecedent", 999),
    ],
)
def test_damaged_rules_are_refused(write, part, key, value):
    document = json.loads(FIXTURE.read_text())
    document[part][key][-1] = value
    with pytest.raises(wb.WorkbenchError, match="damaged"):
        wb.load_model(write(json.dumps(document), "rules.json"))


def test_a_large_model_file_opens_whole_or_is_refused(tmp_path):
    """Its JSON is parsed in another process, which sends the long lists back as arrays."""
    rules, path = every_subset_of(16), tmp_path / "rules.json"
    rules.save(path)
    assert path.stat().st_size > documents._BYTES_IN_A_MOMENT
    opened = wb.load_model(path)
    assert len(opened) == 16 * (2**15 - 1)
    assert opened.table.equals(rules.table)
    text = path.read_text()
    for damaged in (text[:-100], text.replace('"consequent": [', '"consequent": [0,')):
        path.write_text(damaged)
        with pytest.raises(wb.WorkbenchError, match="has been damaged"):
            wb.load_model(path)


def test_a_large_project_opens_whole(tmp_path):
    rules = every_subset_of(16)
    result = Result(rules)
    wb.save_project(Project(Draft(rules.fitted_table), [result], [result]), tmp_path / "a.mwb")
    (opened,) = wb.open_project(tmp_path / "a.mwb").models
    assert opened.table.equals(rules.table)
    assert opened.score().equals(rules.score())


def every_subset_of(items):
    names = [f"item {number}" for number in range(items)]
    return mine([names, names, names[:1], ["other"]], support=0.5, max_length=items)


def test_baskets_to_score_may_be_named_from_the_home_folder(write, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    write("tea,jam / milk")
    rules = mine([["tea", "milk"], ["tea", "milk"], ["jam"]])
    rules.write_scores(tmp_path / "out.csv", "~/table.csv", top=1)
    assert [row[2] for row in cells(tmp_path / "out.csv")] == ["recommend_1", "milk", "tea"]
