"""Small views of the grid that show a newcomer what the benchmark looks at."""

from dataclasses import replace

import numpy as np

from vvb_core.analysis.grid.source import GridSource
from vvb_core.analysis.grid.view import GridView
from vvb_core.benchmark.dimensions import DIMENSIONS

_ROWS = 2
_COLUMNS = 6


def example_views(source: GridSource) -> list[GridView]:
    """One scenario across systems, then another across conditions; none without judged images.

    Each is the scenario, for some dimension, with the most images that show that dimension.
    """
    index, base = source.index, source.view({})
    has_image = np.array(index.images.is_valid())
    best = []
    for dimension in DIMENSIONS:
        with_evidence = has_image & (source.ends(replace(base, dimension=dimension)) > 0)
        if with_evidence.any():
            counts = np.bincount(index.scenario_codes[with_evidence])
            best.append((int(counts.max()), dimension, int(counts.argmax())))
    best.sort(key=lambda found: -found[0])

    views = []
    for (_, dimension, scenario), across_systems in zip(best, (True, False), strict=False):
        drawn = has_image & (index.scenario_codes == scenario)
        systems = tuple(index.systems[code].id for code in np.unique(index.system_codes[drawn]))
        conditions = tuple(
            index.conditions[code] for code in np.unique(index.condition_codes[drawn])
        )
        view = replace(base, dimension=dimension, scenarios=(index.scenarios[scenario].id,))
        if across_systems:
            view = replace(view, systems=systems[:_COLUMNS], conditions=conditions[:_ROWS])
            views.append(replace(view, rows="condition", columns="system"))
        else:
            view = replace(view, systems=systems[:_ROWS], conditions=conditions[:_COLUMNS])
            views.append(replace(view, rows="system", columns="condition"))
    return views
