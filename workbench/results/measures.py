"""One plain sentence on each measure."""

HELP = {
    "within_ss": "The squared distances from rows to their centers, summed in the fit's units.",
    "drop": "The fall in within SS from one cluster fewer, which becomes small at the elbow.",
    "explained": "The share of all the variation that lies between clusters and not inside them.",
    "silhouette": "How much nearer rows are to their own cluster than to the next, from -1 to 1.",
    "lead": "How far the silhouette, outliers aside, is above that of like data with no groups.",
    "calinski_harabasz": "Variation between clusters over that within them; higher is better.",
    "cophenetic": "How faithfully the heights at which rows join follow their distances, up to 1.",
    "smallest": "The number of rows in the smallest cluster.",
}
