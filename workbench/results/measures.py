"""One plain sentence on each measure."""

HELP = {
    "within_ss": "The sum of squared distances from rows to their centers, in the units of the fit; lower is tighter.",
    "drop": "How much the within SS fell from one cluster fewer; the elbow is where the drops become small.",
    "explained": "The share of all the variation that lies between the clusters and not inside them.",
    "silhouette": "How much nearer rows are to their own cluster than to the next one, from -1 to 1.",
    "noise_silhouette": "The silhouette of made-up data with the same spread, skew and correlation but no groups.",
    "calinski_harabasz": "The variation between clusters over that within them, allowing for their number; higher is better.",
    "smallest": "The number of rows in the smallest cluster.",
}
