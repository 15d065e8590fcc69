"""What a run would cost, from the calls whose replies are not stored yet."""

from msgspec import Struct

from vvb_core.providers.budget import Limits
from vvb_core.providers.tally import FailureGroup
from vvb_core.wording import counted, dollars

_HALF_A_CENT = 0.005


class RoleEstimate(Struct, frozen=True):
    role: str
    model: str
    calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None


class Outlay(Struct, frozen=True, kw_only=True):
    """What a user agrees to by starting a run."""

    calls: int
    cost: float | None
    paid_again: int

    def covers(self, needed: "Outlay") -> bool:
        dearer = self.cost is not None and (
            needed.cost is None or needed.cost > self.cost + _HALF_A_CENT
        )
        return not dearer and needed.calls <= self.calls and needed.paid_again <= self.paid_again


class Estimate(Struct, frozen=True, kw_only=True):
    calls: int
    """Still to be made, if every reply is valid at the first attempt."""
    cost: float | None
    tokens_measured: bool
    """Whether all token counts are means of stored replies, and none is assumed."""
    roles: tuple[RoleEstimate, ...]
    failures: tuple[FailureGroup, ...]
    """Of earlier runs. They are among `calls` only if they are to be retried."""
    limits: Limits
    """With the config's own caps."""
    paid_again: int = 0
    """Of `calls`: those that a role of the same name has answered in other settings."""
    prices_advice: str | None = None
    """What the config lacks, if there is no cost."""

    @property
    def outlay(self) -> Outlay:
        return Outlay(calls=self.calls, cost=self.cost, paid_again=self.paid_again)

    def heading(self) -> tuple[str, ...]:
        return ()

    def purpose(self) -> str:
        """Such as " for 20 samples"."""
        return ""

    def repeats(self) -> str | None:
        """A sentence on `paid_again`, with its cause."""
        return None

    def sentence(self) -> str:
        if not self.calls:
            return f"No call is left to make{self.purpose()}."
        said = [f"{counted(self.calls, 'call')} to make{self.purpose()}."]
        if self.cost is None:
            said.append(self.prices_advice or "Add prices to the config to see their cost.")
        else:
            said.append(f"They would cost about {dollars(self.cost)}.")
        if not self.tokens_measured:
            said.append("Tokens are a guess until a few calls have been made.")
        elif any(each.input_tokens for each in self.roles):
            said.append("Tokens are means of stored replies.")
        return " ".join(said)

    def table(self) -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
        return ("Role", "Model", "Calls", "Tokens in", "Tokens out", "Cost"), [
            (
                *(each.role, each.model, f"{each.calls:,}"),
                *(f"{n:,}" if n else "–" for n in (each.input_tokens, each.output_tokens)),
                "no prices" if each.cost is None else dollars(each.cost),
            )
            for each in self.roles
        ]
