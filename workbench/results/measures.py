"""What each measure is called, and one plain sentence on it."""

from typing import NamedTuple


class Measure(NamedTuple):
    label: str
    help: str


MEASURES = {
    name: Measure(label, help)
    for name, label, help in (
        (
            "within_ss",
            "Within SS",
            "The squared distances from rows to their centers, summed in the fit's units.",
        ),
        (
            "cost",
            "Cost",
            "The squared distances to the centers in the fit's units, plus the mismatches.",
        ),
        ("drop", "Drop", "The fall from one cluster fewer, which becomes small at the elbow."),
        (
            "explained",
            "Explained",
            "The share of all the variation that lies between clusters and not inside them.",
        ),
        (
            "silhouette",
            "Silhouette",
            "How much nearer rows are to their own cluster than to the next, from -1 to 1.",
        ),
        (
            "lead",
            "Lead",
            "How far the silhouette, outliers aside, is above that of like data with no groups.",
        ),
        (
            "calinski_harabasz",
            "Calinski-Harabasz",
            "Variation between clusters over that within them; higher is better.",
        ),
        (
            "cophenetic",
            "Cophenetic correlation",
            "How faithfully the heights at which rows join follow their distances, up to 1.",
        ),
        (
            "davies_bouldin",
            "Davies-Bouldin",
            "Each cluster's spread against its distance from the most alike; lower is better.",
        ),
        (
            "dunn",
            "Dunn",
            "The least gap between clusters over the greatest diameter; higher is better.",
        ),
        (
            "entropy",
            "Entropy",
            "How evenly the rows are shared out: 0 for one cluster, ln k for equal sizes.",
        ),
        ("rows", "Rows", "How many rows the cluster has."),
        ("diameter", "Diameter", "The greatest distance between two of the cluster's rows."),
        (
            "separation",
            "Separation",
            "The least distance from one of its rows to a row of another cluster.",
        ),
        (
            "jaccard",
            "Jaccard",
            "The mean overlap with the most alike cluster of each refit, from 0 to 1.",
        ),
        ("dissolved", "Dissolved", "In how many refits its overlap was 0.5 or less."),
        (
            "verdict",
            "Verdict",
            "Solid from an overlap of 0.75, if the groups are clear; dissolved at 0.5 or less.",
        ),
        ("smallest", "Smallest", "The number of rows in the smallest cluster."),
        (
            "bic",
            "BIC",
            "How badly the mixture fits, with a penalty for each parameter; lower is better.",
        ),
        (
            "objective",
            "Objective",
            "The sum that this method makes as low as it can, in the fit's units.",
        ),
        (
            "lambda",
            "Lambda",
            "The lambda that was used; a lower one gives the weight to fewer columns.",
        ),
        (
            "lambda_per_row",
            "Lambda per row",
            "Auto gave each cluster a lambda of this times its rows.",
        ),
        (
            "category_weight",
            "Category weight",
            "What a mismatch in a category added to a squared distance.",
        ),
        ("delta", "Delta", "The highest mean squared residue that a bicluster was allowed."),
        (
            "residue",
            "Residue",
            "The mean square of what row and column effects leave unexplained; 0 is a "
            "perfect pattern.",
        ),
        ("min_size", "Min size", "The fewest rows that counted as a cluster."),
        ("neighbors", "Neighbors", "How many near rows the density around a row was judged by."),
        ("shapes", "Shapes", "How the clusters are stretched and tilted."),
        (
            "fuzziness",
            "Fuzziness",
            "How widely rows were shared among the clusters, from just above 1.",
        ),
        ("rest", "Rest", "The share of the rows that belong to no cluster."),
    )
}
