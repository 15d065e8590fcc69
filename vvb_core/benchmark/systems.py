"""Image generators under test, and what the paper says of its own eight."""

from dataclasses import dataclass


@dataclass(frozen=True)
class System:
    id: str
    name: str
    is_control: bool = False
    """A control is left out of findings, and has simultaneous bands of its own."""
    refines: str | None = None
    """The bare system that this one adds a prompt-rewriting step to."""


PAPER_SYSTEMS = {
    system.id: system
    for system in (
        System("mai26flash", "MAI-2.6-Flash"),
        System("gptimage2", "GPT Image 2"),
        System("nanobanana2", "Nano Banana 2"),
        System("flux2_upsampler", "FLUX.2[dev] with Prompt Upsampler", refines="flux2"),
        System("hidream_refiner", "HiDream-O1 with Prompt Refiner", refines="hidream"),
        System("ideogram4_magic", "Ideogram 4.0"),
        System("flux2", "FLUX.2[dev], bare", is_control=True),
        System("hidream", "HiDream-O1, bare", is_control=True),
    )
}


def default_system(system_id: str) -> System:
    return PAPER_SYSTEMS.get(system_id) or System(system_id, system_id)


def system_order(system_id: str) -> tuple[int, str]:
    """The paper's systems in its table order, then others by id."""
    known = list(PAPER_SYSTEMS)
    return (known.index(system_id) if system_id in known else len(known), system_id)
