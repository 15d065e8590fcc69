"""LPIPS (Zhang et al. 2018), from its authors' package."""

import sys
import warnings
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import cached_property
from importlib.metadata import version
from typing import Any, Literal

import numpy as np
from PIL import Image

from vvb_core.companions.vector_cache import VectorCache, Vectors
from vvb_core.errors import InputError
from vvb_core.extras import require_extra
from vvb_core.store.images import ImageRef, content_hash
from vvb_core.store.pixels import load_pixels
from vvb_core.store.workspace import Workspace

Network = Literal["alex", "vgg"]
SIDE = 256


class Lpips:
    def __init__(self, workspace: Workspace, network: Network) -> None:
        require_extra("lpips", "LPIPS")
        self._workspace, self._network = workspace, network
        self.name = f"lpips-{network}"
        self.revision = f"lpips {version('lpips')}, {SIDE} pixels"
        file = f"{content_hash(f'{self.name} {self.revision}'.encode())[:40]}.sqlite"
        self._cache = VectorCache(workspace.folder / "cache" / "embeddings" / file)

    def distances(self, images: Sequence[ImageRef]) -> Vectors:
        """Between every two of them, as a square."""
        key = content_hash(" ".join(image.sha256 for image in images).encode())
        found = self._cache.get([key]).get(key)
        if found is None:
            found = self._measure(images).ravel()
            self._cache.add({key: found})
        return found.reshape(len(images), len(images))

    def _measure(self, images: Sequence[ImageRef]) -> Vectors:
        """The package's own sum, but each image passes the network once, not once for each pair."""
        model = self._model  # First, since it explains an import that fails.
        import lpips
        import torch

        pixels = torch.from_numpy(np.stack([self._pixels(image) for image in images]))
        total = torch.zeros(len(images), len(images))
        with torch.inference_mode():
            scaled = model.scaling_layer(pixels.permute(0, 3, 1, 2) / 127.5 - 1)
            for layer, weigh in zip(model.net(scaled), model.lins, strict=True):
                features = lpips.normalize_tensor(layer)
                for place in range(len(images) - 1):
                    squared = (features[place + 1 :] - features[place]) ** 2
                    total[place, place + 1 :] += weigh(squared).mean(dim=(1, 2, 3))
        return np.asarray((total + total.T).numpy())

    def _pixels(self, image: ImageRef) -> Vectors:
        pixels = load_pixels(self._workspace.images.read(image))
        return np.asarray(pixels.resize((SIDE, SIDE), Image.Resampling.BICUBIC), np.float32)

    @cached_property
    def _model(self) -> Any:
        try:
            import lpips
        except (ImportError, RuntimeError) as error:
            raise InputError(
                f"lpips cannot be imported: {error}. Install torch and torchvision together, "
                "so that their builds match."
            ) from error
        try:
            # torch announces a download on standard output, which is kept for results.
            with warnings.catch_warnings(action="ignore"), redirect_stdout(sys.stderr):
                return lpips.LPIPS(net=self._network, verbose=False)
        except (OSError, RuntimeError) as error:
            raise InputError(
                f"LPIPS cannot load torchvision's weights for {self._network}: {error}. They are "
                "downloaded on first use, into the folder that TORCH_HOME names."
            ) from error
