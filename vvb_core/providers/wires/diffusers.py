"""Local diffusers pipelines, loaded on first use and run one image at a time."""

import asyncio
import inspect
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from vvb_core.extras import require_extra
from vvb_core.formats.release import digest
from vvb_core.providers.calls import ImageCall
from vvb_core.providers.failures import CallError
from vvb_core.providers.pictures import from_base64
from vvb_core.providers.prices import Usage
from vvb_core.providers.roles import ModelSettings, Role
from vvb_core.providers.wires.base import Delivery, ImageWire
from vvb_core.store.pixels import encode, load_pixels

# Shared by every role, since they share the device, and may share a pipeline.
_THREAD = ThreadPoolExecutor(1)
_LOADED: dict[object, Any] = {}


class Diffusers(ImageWire):
    settings = ("size", "seed", "device", "dtype")
    key_variable = None
    is_hosted = False

    @classmethod
    def shaping(cls, settings: ModelSettings) -> dict[str, object]:
        return {name: getattr(settings, name) for name in ("api", "size", "seed", "dtype")}

    @classmethod
    def longest_reply(cls, settings: ModelSettings) -> Usage:
        return Usage()

    @classmethod
    def fault_in(cls, settings: ModelSettings) -> str | None:
        fits = not settings.size or re.fullmatch(r"[1-9]\d{0,4}x[1-9]\d{0,4}", settings.size)
        return None if fits else "Write `size` as in 1024x1024."

    @classmethod
    def check_ready(cls, role: Role) -> None:
        require_extra("diffusers", f"The local pipeline of {role.name}")

    def close(self) -> None:
        _LOADED.clear()

    async def draw(self, call: ImageCall, pictures: Sequence[str]) -> Delivery:
        return await asyncio.get_running_loop().run_in_executor(_THREAD, self._draw, call, pictures)

    def _draw(self, call: ImageCall, pictures: Sequence[str]) -> Delivery:
        settings = call.role.settings
        pipeline = self._pipeline(settings, editing=bool(pictures))
        arguments = _arguments(call, pictures)
        # Many pipelines pass over an argument that they do not know.
        if unknown := set(arguments) - set(inspect.signature(pipeline.__call__).parameters):
            name = type(pipeline).__name__
            raise CallError("pipeline", f"{name} takes no `{min(unknown)}`; change the config")
        try:
            output = pipeline(**arguments)
        except Exception as error:
            raise CallError("rejected", f"{type(error).__name__}: {error}") from error
        if any(getattr(output, "nsfw_content_detected", None) or ()):
            return Delivery(words="the pipeline's safety checker blanked the image", refused=True)
        if len(output.images) != 1:
            raise CallError("pipeline", f"{settings.model} does not merge pictures into one image")
        return Delivery(data=encode(output.images[0], "PNG"), model=settings.model)

    def _pipeline(self, settings: ModelSettings, *, editing: bool) -> Any:
        key = settings.model, settings.device, settings.dtype, editing
        if key not in _LOADED:
            whole = self._pipeline(settings, editing=False) if editing else None
            try:
                _LOADED[key] = _for_editing(whole) if editing else _load(settings)
            except Exception as error:
                raise CallError(
                    "pipeline", f"{settings.model} cannot be loaded: {error}"
                ) from error
            _LOADED[key].set_progress_bar_config(disable=True)
        return _LOADED[key]


def _load(settings: ModelSettings) -> Any:
    import torch
    from diffusers import DiffusionPipeline

    found = "cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else "cpu"
    device = settings.device or found
    dtype = getattr(torch, settings.dtype or ("float32" if device == "cpu" else "bfloat16"))
    source = Path(settings.model).expanduser() if settings.model[0] == "~" else settings.model
    return DiffusionPipeline.from_pretrained(source, dtype=dtype).to(device)


def _for_editing(pipeline: Any) -> Any:
    from diffusers import AutoPipelineForImage2Image

    if "image" in inspect.signature(pipeline.__call__).parameters:
        return pipeline
    return AutoPipelineForImage2Image.from_pipe(pipeline)


def _arguments(call: ImageCall, pictures: Sequence[str]) -> dict[str, Any]:
    import torch

    settings, extras = call.role.settings, call.extras
    # On the CPU, so that the noise is the same on any device and in any order of calls.
    drawn_for = [extras.pop("seed", settings.seed), call.subject, call.repeat]
    seed = int(digest(drawn_for)[:15], 16)
    arguments = {"prompt": call.text, "generator": torch.Generator().manual_seed(seed)}
    if pictures:
        images = [load_pixels(from_base64(url)) for url in pictures]
        arguments["image"] = images[0] if len(images) == 1 else images
    elif settings.size:
        arguments["width"], arguments["height"] = map(int, settings.size.split("x"))
    return arguments | extras
