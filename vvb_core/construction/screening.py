"""Two models look for an orientation that a sentence fixes, on all six dimensions."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from vvb_core.benchmark.dimensions import DIMENSIONS, ORIENTATION_BY_KEY
from vvb_core.construction.catalogue import Scope, Standing, read_catalogue
from vvb_core.construction.prompts import load_prompt
from vvb_core.construction.sentences import is_quoted_from
from vvb_core.construction.steps import Step, read_config
from vvb_core.formats.release import MODEL_FACING_KEYS
from vvb_core.formats.text import Notify
from vvb_core.providers.calls import JsonCall
from vvb_core.providers.failures import InvalidReplyError
from vvb_core.providers.reply_json import shaped
from vvb_core.providers.roles import Role
from vvb_core.providers.schemas import TEXT, array_of, object_of, one_of
from vvb_core.providers.walks import Walk, ask
from vvb_core.store.rows import Row
from vvb_core.store.screenings import Screener, ScreeningRow
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

_NONE = "none"
_SCHEMA = object_of(
    establishes=TEXT,
    dimensions=array_of(
        object_of(
            dimension=one_of(MODEL_FACING_KEYS.values()),
            involvement=TEXT,
            quote=TEXT,
            reasoning=TEXT,
            settled=one_of([*ORIENTATION_BY_KEY, _NONE]),
        )
    )
    | {"minItems": len(DIMENSIONS), "maxItems": len(DIMENSIONS)},
)


class _Finding(msgspec.Struct):
    dimension: str
    settled: str
    quote: str | None = None
    reasoning: str | None = None


class _Reply(msgspec.Struct):
    dimensions: list[_Finding]


class Screening(Step[Standing]):
    past_tense = "Screened"

    def __init__(
        self,
        workspace: Workspace,
        config: Path,
        scope: Scope,
        materials: Path | None,
        notify: Notify,
    ) -> None:
        self._scope = scope
        self._prompt = load_prompt("screening", materials, notify)
        roles = read_config(config, "screeners", notify)
        super().__init__(workspace, roles, "screening", self._prompt.pack)
        if len({role.settings.model for role in roles.roles}) == 1:
            notify("Both screeners are the same model, so they will tend to miss the same things.")

    def items(self) -> list[Standing]:
        """One for each sentence: scenarios that share it share its screening."""
        return list({each.scenario.sentence: each for each in self._unscreened()}.values())

    def unfinished(self) -> int:
        return len(self._unscreened())

    def findings(self) -> list[str]:
        standings, said = self._in_scope(), []
        if waiting := sum(each.awaits(flag) for each in standings for flag in each.flags):
            said.append(
                f"{counted(waiting, 'flag')} to rule on: see the Scenarios page, or "
                "`vvb scenarios flags`."
            )
        if misquoted := sum(len(each.misquoted) for each in standings):
            objections = counted(misquoted, "objection")
            said.append(f"Not counted: {objections} whose quote is not in the sentence.")
        return said

    def walks(self, item: Standing) -> list[Walk[Sequence[Row]]]:
        sentence = item.scenario.sentence
        return [ask(self._call(role, sentence)) for role in self._yet_to_answer(item)]

    def _in_scope(self) -> list[Standing]:
        return self._scope.retained(read_catalogue(self.workspace))

    def _unscreened(self) -> list[Standing]:
        return [each for each in self._in_scope() if self._yet_to_answer(each)]

    def _yet_to_answer(self, standing: Standing) -> list[Role]:
        return [role for role in self.config.roles if self._as(role) not in standing.screeners]

    def _as(self, role: Role) -> Screener:
        return Screener(name=role.name, model=role.settings.model, pack=self.pack)

    def _call(self, role: Role, sentence: str) -> JsonCall[list[ScreeningRow]]:
        read = partial(_rows, sentence, self._as(role))
        prompt = self._prompt.template.filled(SCENARIO=sentence)
        return JsonCall(
            role=role, stage="screening", subject=sentence, prompt=prompt, schema=_SCHEMA, read=read
        )


def _rows(sentence: str, screener: Screener, reply: dict[str, Any]) -> list[ScreeningRow]:
    findings = shaped(reply, _Reply).dimensions
    if sorted(each.dimension for each in findings) != sorted(MODEL_FACING_KEYS.values()):
        keys = ", ".join(MODEL_FACING_KEYS.values())
        raise InvalidReplyError(f"`dimensions` must have each of these once, and no other: {keys}")
    by_key, rows = {each.dimension: each for each in findings}, []
    for dimension in DIMENSIONS:
        finding = by_key[MODEL_FACING_KEYS[dimension.code]]
        allowed = [*(end.key for end in dimension.orientations), _NONE]
        if finding.settled not in allowed:
            raise InvalidReplyError(
                f"`settled` of {finding.dimension} must be one of: {', '.join(allowed)}"
            )
        row = ScreeningRow(
            origin=screener.name,
            sentence=sentence,
            screener=screener.name,
            model=screener.model,
            pack=screener.pack,
            dimension=dimension.code,
        )
        row.reasoning = finding.reasoning or ""
        if finding.settled != _NONE:
            row.orientation, row.quote = finding.settled, finding.quote or ""
            row.quote_found = is_quoted_from(sentence, row.quote)
        rows.append(row)
    return rows
