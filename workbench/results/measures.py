"""What each measure is called, and one plain sentence on it."""

from typing import NamedTuple


class Measure(NamedTuple):
    label: str
    help: str


MEASURES = {
    "within_ss": Measure(
        "Within SS", "The squared distances from rows to their centers, summed in the fit's units."
    ),
    "cost": Measure(
        "Cost", "The squared distances to the centers in the fit's units, plus the mismatches."
    ),
    "drop": Measure("Drop", "The fall from one cluster fewer, which becomes small at the elbow."),
    "explained": Measure(
        "Explained",
        "The share of all the variation that lies between clusters and not inside them.",
    ),
    "silhouette": Measure(
        "Silhouette",
        "How much nearer rows are to their own cluster than to the next, from -1 to 1.",
    ),
    "lead": Measure(
        "Lead", "How far the silhouette, outliers aside, is above that of like data with no groups."
    ),
    "calinski_harabasz": Measure(
        "Calinski-Harabasz", "Variation between clusters over that within them; higher is better."
    ),
    "cophenetic": Measure(
        "Cophenetic correlation",
        "How faithfully the heights at which rows join follow their distances, up to 1.",
    ),
    "davies_bouldin": Measure(
        "Davies-Bouldin",
        "Each cluster's spread against its distance from the most alike; lower is better.",
    ),
    "dunn": Measure(
        "Dunn", "The least gap between clusters over the greatest diameter; higher is better."
    ),
    "entropy": Measure(
        "Entropy", "How evenly the rows are shared out: 0 for one cluster, ln k for equal sizes."
    ),
    "rows": Measure("Rows", "How many rows the cluster has."),
    "diameter": Measure("Diameter", "The greatest distance between two of the cluster's rows."),
    "separation": Measure(
        "Separation", "The least distance from one of its rows to a row of another cluster."
    ),
    "jaccard": Measure(
        "Jaccard", "The mean overlap with the most alike cluster of each refit, from 0 to 1."
    ),
    "dissolved": Measure("Dissolved", "In how many refits its overlap was 0.5 or less."),
    "verdict": Measure(
        "Verdict",
        "Solid from an overlap of 0.75, if the groups are clear; dissolved at 0.5 or less.",
    ),
    "smallest": Measure("Smallest", "The number of rows in the smallest cluster."),
    "bic": Measure(
        "BIC", "How badly the mixture fits, with a penalty for each parameter; lower is better."
    ),
    "objective": Measure(
        "Objective", "The sum that this method makes as low as it can, in the fit's units."
    ),
    "lambda": Measure(
        "Lambda", "The lambda that was used; a lower one gives the weight to fewer inputs."
    ),
    "lambda_per_row": Measure(
        "Lambda per row", "Auto gave each cluster a lambda of this times its rows."
    ),
    "category_weight": Measure(
        "Category weight", "What a mismatch in a category added to a squared distance."
    ),
    "delta": Measure("Delta", "The highest mean squared residue that a bicluster was allowed."),
    "residue": Measure(
        "Residue",
        "The mean square of what row and column effects leave unexplained; 0 is a perfect pattern.",
    ),
    "min_size": Measure("Min size", "The fewest rows that counted as a cluster."),
    "neighbors": Measure("Neighbors", "How many near rows the density around a row was judged by."),
    "shapes": Measure("Shapes", "How the clusters are stretched and tilted."),
    "fuzziness": Measure(
        "Fuzziness", "How widely rows were shared among the clusters, from just above 1."
    ),
    "rest": Measure("Rest", "The share of the rows that belong to no cluster."),
}
