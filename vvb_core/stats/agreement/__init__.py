"""Agreement among reviewers, and of judges with them: arrays in, numbers out.

Most statistics come in two steps: terms that add up over items, then a formula on their totals.
The formulas accept leading axes, so the code that gives an estimate also gives its jackknife.
"""
