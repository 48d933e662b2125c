"""One result of every method and of every step, on a table with awkward names."""

import numpy as np
import pandas as pd
from support import planted

import workbench as wb
from workbench.algorithms.methods import METHODS
from workbench.project import Result

QUOTED, BROKEN = 'it\'s "x"', "two\nlines"


def awkward_file(folder):
    frame, groups = planted((70, 50, 30))
    random = np.random.default_rng(0)
    frame = frame.round(3).set_axis([QUOTED, BROKEN, "plain name"], axis=1)
    frame.insert(0, "id", [f"c{each}" for each in range(150)])
    frame["town"] = np.where(
        random.random(150) < 0.1, "Faro", np.array(["", "Porto", "porto", "=Évora"])[groups]
    )
    frame["size"] = random.choice(["S", "M", "L"], 150)
    frame["seen"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 300, 150), "D")
    frame.loc[3, "plain name"] = np.nan
    frame.to_csv(path := folder / "it's a table.csv", index=False, sep=";", decimal=",")
    frame[["id"]].assign(age=random.integers(18, 80, 150)).to_csv(folder / "ages.csv", index=False)
    return path


def every_result(path, folder):
    data = wb.load(path, order={"size": ["S", "M", "L"]}, weights={QUOTED: 2}, merge="town")
    models = {
        kind.__name__: kind(**{"clusters": 3} if "clusters" in kind.options() else {}).fit(data)
        for kind in METHODS.values()
    }
    kmeans, tree = models["KMeans"], models["Hierarchical"]
    steps = [
        *(kind() for kind in (wb.Log, wb.SquareRoot, wb.MostNormal, wb.Rank, wb.Rescale)),
        *(
            wb.Winsorize(upper=90),
            wb.Trim(BROKEN),
            wb.Fill("plain name", 0),
            wb.Bin(QUOTED, bins=3),
        ),
        *(wb.Indicators("town"), wb.MergeRare("town", 0.2), wb.DaysSince("seen")),
        *(wb.Formula('a "b"', f"[{QUOTED}] - [{BROKEN}]"), wb.Filter("town != 'Faro'")),
        *(wb.PrincipalComponents(components=2), wb.Group(["town", "size"], sums=BROKEN)),
        wb.Customers(customer="id", date="seen", order="size", amount=BROKEN),
        wb.Join(folder / "ages.csv"),
        wb.Keep(np.arange(150) % 7 > 1),
    ]
    for step in steps:
        models[type(step).__name__] = wb.KMeans(clusters=2, runs=2).fit(data.transform(step))
    labeled = data.transform(
        wb.ClustersOf(tree), wb.Filter("cluster = 1"), wb.ClustersOf(models["Density"], "d")
    )
    made = data.transform(wb.Formula("n", "rank(size)")).with_types({"n": "categorical"})
    kmeans.save(folder / "saved.json")
    opened = wb.load_model(folder / "saved.json")
    split = wb.load(
        path, partition=(60, 20, 20), ignore="size", text="town", inputs=[QUOTED, BROKEN]
    )
    models |= {
        "ClustersOf": wb.KMeans(clusters=2).fit(labeled),
        "marked": wb.KPrototypes(clusters=2).fit(
            made.with_weights({"n": 3}).transform(wb.Log(QUOTED))
        ),
        "named": kmeans.with_names({2: 'The "best"'}),
        "cut": tree.cut(5),
        "started": wb.KMeans(start=tree).fit(data),
        "opened": opened,
        "refitted": wb.refit(opened, wb.load(path, missing="L")),
        "split": wb.KMeans(clusters=3, rescale="range", blanks="fill").fit(split),
        "rules": wb.Associate(support=0.2, baskets="off").fit(data),
        "baskets": wb.Associate(support=0.2, several_right=True).fit(wb.load_sample("faceplate")),
    }
    results = {name: Result(model) for name, model in models.items()}
    for kind in (wb.KMeans, wb.Mixture):
        sweep = kind(clusters=4).iterate(data)
        results[f"iterated {kind.__name__}"] = Result(sweep.model(3), sweep)
    return results
