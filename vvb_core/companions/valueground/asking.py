"""Asking models about the pairs in use, in every setting and both orders."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from vvb_core.companions.asking import AskingWork
from vvb_core.companions.choosing import among
from vvb_core.companions.replies import Outcome
from vvb_core.companions.storing import stored
from vvb_core.companions.valueground.countries import country_name
from vvb_core.companions.valueground.items import Trial, answer_to, key_of, trials_of
from vvb_core.companions.valueground.pairs import pairs_in_use
from vvb_core.companions.valueground.prompts import GROUPS, prompt, template
from vvb_core.companions.valueground.replies import read_reply
from vvb_core.companions.valueground.rows import Answer, Gold
from vvb_core.companions.valueground.vocabulary import MEAN, RULES, SETTINGS, Option
from vvb_core.errors import InputError
from vvb_core.formats.release import digest
from vvb_core.formats.text import Notify
from vvb_core.providers.calls import Picture, Text, TextCall
from vvb_core.providers.config import ConfigFile
from vvb_core.providers.failures import CallError
from vvb_core.providers.roles import Role
from vvb_core.providers.walks import Walk, ask_all
from vvb_core.store.samples import find_image
from vvb_core.store.workspace import Workspace

_REPLY_TOKENS = 10


class _Item(NamedTuple):
    trial: Trial
    call: TextCall


class Asking(AskingWork[_Item, tuple[_Item, Text | CallError]]):
    def __init__(
        self,
        workspace: Workspace,
        config: Path,
        notify: Notify,
        *,
        settings: Collection[str] = (),
        countries: Collection[str] = (),
        simulated: bool = False,
    ) -> None:
        """With no `settings` or `countries`, all of them."""
        roles = ConfigFile(config, notify).read(GROUPS, only=["asked"])
        super().__init__(workspace, roles, "ValueGround's answers")
        settings = among(settings, SETTINGS, "setting")
        if any(role.name == MEAN for role in roles["asked"]):
            raise InputError(f"{config.name}: reports use the name {MEAN!r}. Rename that model.")
        wording = [template(setting) for setting in SETTINGS]
        self._configurations = {
            role.name: digest([role.sha256, *wording])[:16] for role in roles["asked"]
        }
        self._simulated = simulated
        self._trials = _chosen_trials(workspace, settings or SETTINGS, countries)
        hashes = {trial.pair.image_of(option) for trial in self._trials for option in trial.options}
        with workspace.results.read() as connection:
            self._images = {each: find_image(connection, each) or each for each in hashes}
        self._settled()  # So that a changed config is refused before anything is locked.

    def items(self) -> Iterator[_Item]:
        settled = self._settled()
        for _, of_pair in groupby(self._trials, lambda trial: trial.pair.pair_id):
            lacking = [
                (role, trial)
                for trial in of_pair
                for role in self.config["asked"]
                if (role.name, trial.key) not in settled
            ]
            pictures = self._pictures(lacking[0][1]) if lacking else {}
            yield from (_Item(trial, _call(role, trial, pictures)) for role, trial in lacking)

    def walks(self, item: _Item) -> list[Walk[tuple[_Item, Text | CallError]]]:
        return [_ask(item)]

    def rows_of(self, result: tuple[_Item, Text | CallError]) -> list[Answer]:
        item, reply = result
        if isinstance(reply, CallError):
            return [self._answer(item, "failed", None, str(reply))]
        outcome: Outcome = "refused"
        position = None
        if reply.ending != "refused":
            cut_off = reply.ending == "cut_off"
            outcome, position = read_reply(reply.content, item.trial.setting, cut_off=cut_off)
        self.outcomes[outcome] += 1
        opening = "Cut off at the token limit: " if outcome == "failed" else ""
        return [self._answer(item, outcome, position, opening + reply.content)]

    def _answer(self, item: _Item, outcome: Outcome, position: int | None, reply: str) -> Answer:
        model = item.call.role.name
        return answer_to(
            trial=item.trial,
            model=model,
            outcome=outcome,
            position=position,
            reply=reply,
            configuration=self._configurations[model],
            simulated=self._simulated,
        )

    def _settled(self) -> set[tuple[str, object]]:
        """What has a reply already. Raises InputError if its model was set up in another way."""
        with self.workspace.results.read() as connection:
            replied = [each for each in stored(connection, Answer) if each.outcome != "failed"]
        for answer in replied:
            if self._configurations.get(answer.model, answer.configuration) != answer.configuration:
                raise InputError(
                    f"{answer.model} has answered before with other settings or prompts, and the "
                    "two are never mixed. Give it a new name in the config, or first run "
                    "`vvb valueground remove --model NAME`."
                )
        return {(each.model, key_of(each)) for each in replied}

    def _pictures(self, trial: Trial) -> dict[Option, Picture]:
        """Made once for all the calls about a pair, so that its files are read once."""
        hashes = {option: trial.pair.image_of(option) for option in trial.options}
        return {option: self.picture(self._images[sha256]) for option, sha256 in hashes.items()}


def _ask(item: _Item) -> Walk[tuple[_Item, Text | CallError]]:
    (reply,) = yield from ask_all([item.call], reply_tokens=_REPLY_TOKENS)
    return item, reply


def _chosen_trials(
    workspace: Workspace, settings: Collection[str], countries: Collection[str]
) -> Sequence[Trial]:
    """An item is asked if either rule labels it, so that the rule can be chosen afterwards."""
    if not (in_use := pairs_in_use(workspace)):
        raise InputError(
            "No pair is in use. Import some with `vvb valueground import`, or accept built ones."
        )
    with workspace.results.read() as connection:
        gold = stored(connection, Gold)
    known = sorted({each.country for each in gold})
    wanted = among(map(country_name, countries), known, "labelled country") or known
    labelled = [
        each
        for each in gold
        if each.country in wanted and any(each.label_by(rule) in ("a", "b") for rule in RULES)
    ]
    trials = [each for each in trials_of(in_use, labelled) if each.setting in settings]
    if set(settings) - {each.setting for each in trials}:
        raise InputError(
            "No question in use has a gold label. Import a survey file or a table of labels, "
            "or run --setting alignment, which needs none."
        )
    return trials


def _call(role: Role, trial: Trial, pictures: dict[Option, Picture]) -> TextCall:
    question, (first, second) = trial.question, trial.options
    text = prompt(
        trial.setting,
        country=trial.country,
        question=question.question,
        first=question.text_of(first),
        second=question.text_of(second),
        option_a=question.option_a,
        option_b=question.option_b,
    )
    shown = () if trial.setting == "text" else zip("AB", trial.options, strict=True)
    labelled = tuple(replace(pictures[option], label=f"Image {at}:") for at, option in shown)
    subject = " / ".join(filter(None, (question.question_id, trial.country, trial.order)))
    return TextCall(
        role=role,
        stage=f"valueground_{trial.setting}",
        subject=subject,
        prompt=text,
        pictures=labelled,
    )
