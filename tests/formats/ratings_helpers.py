import json


def labels(file):
    return {key: file.scale.labels[place] for key, place in file.ratings.items()}


def lines(*records):
    return "\n".join(map(json.dumps, records))


def table(text):
    """Rows are written side by side, with spaces between them."""
    return "\n".join(text.split()) + "\n"
