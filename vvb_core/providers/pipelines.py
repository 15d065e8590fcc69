"""Local diffusers pipelines, loaded on first use and run one image at a time."""

import asyncio
import inspect
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from vvb_core.formats.release import digest
from vvb_core.providers.calls import ImageCall
from vvb_core.providers.deliveries import Delivery, from_base64
from vvb_core.providers.failures import CallError
from vvb_core.providers.roles import ModelSettings
from vvb_core.store.pixels import encode, load_pixels


class Pipelines:
    def __init__(self) -> None:
        self._loaded: dict[object, Any] = {}
        self._thread = ThreadPoolExecutor(1)

    def close(self) -> None:
        self._thread.shutdown()
        self._loaded.clear()

    async def draw(self, call: ImageCall, pictures: list[str]) -> Delivery:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thread, self._draw, call, pictures)

    def _draw(self, call: ImageCall, pictures: list[str]) -> Delivery:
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
        return Delivery(encode(output.images[0], "PNG"), model=settings.model)

    def _pipeline(self, settings: ModelSettings, *, editing: bool) -> Any:
        key = settings.model, settings.device, settings.dtype, editing
        if key not in self._loaded:
            whole = self._pipeline(settings, editing=False) if editing else None
            try:
                self._loaded[key] = _for_editing(whole) if editing else _load(settings)
            except Exception as error:
                raise CallError(
                    "pipeline", f"{settings.model} cannot be loaded: {error}"
                ) from error
            self._loaded[key].set_progress_bar_config(disable=True)
        return self._loaded[key]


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


def _arguments(call: ImageCall, pictures: list[str]) -> dict[str, Any]:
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
