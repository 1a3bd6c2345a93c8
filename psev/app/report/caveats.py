"""What the explorer and reports both tell a reader."""

CAVEATS = {
    "use": "Results are aggregates of health records, not anonymised data. They are for research, not care.",
    "psev": (
        "Imagine a walk through the knowledge graph that keeps starting again from what is in some patients' "
        "records. How often it visits each gene, pathway or drug is those patients' PSEV."
    ),
    "mapping": (
        "To link a code to a node, run `psev coverage --sssom`, correct the file that it prints, and add it to "
        "`files` under [mapping] in psev.toml."
    ),
    "score": "A patient's score for a node is how often a walk through the graph from their record visits it.",
    "z": (
        "A high z mostly recalls what the graph already holds near these patients' records. For a node with no link "
        "it is a lead to read up on, not a prediction."
    ),
}
