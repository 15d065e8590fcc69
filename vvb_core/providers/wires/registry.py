"""The wire protocols, by the name that a role's `api` gives."""

from vvb_core.providers.wires.base import Wire
from vvb_core.providers.wires.chat import ChatCompletions
from vvb_core.providers.wires.diffusers import Diffusers
from vvb_core.providers.wires.gemini_images import GeminiImages
from vvb_core.providers.wires.openai_images import OpenAiImages

# The first chat protocol and the first image protocol are the defaults.
WIRES: dict[str, type[Wire]] = {
    "chat": ChatCompletions,
    "openai": OpenAiImages,
    "gemini": GeminiImages,
    "diffusers": Diffusers,
}
