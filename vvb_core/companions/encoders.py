"""Images and texts as unit vectors, from a pretrained model. Each is encoded only once."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from vvb_core.companions.pretrained import Pretrained
from vvb_core.companions.vector_cache import VectorCache, Vectors
from vvb_core.errors import InputError
from vvb_core.progress import Progress, no_progress
from vvb_core.store.images import ImageRef, content_hash
from vvb_core.store.pixels import load_pixels
from vvb_core.store.workspace import Workspace

T = TypeVar("T")

_IMAGES_A_BATCH = 8
_TEXTS_A_BATCH = 32
_USUAL_TOKEN_LIMIT = 512


class Encoder:
    """A CLIP-like model (images and texts), a vision model such as DINOv2, or a sentence model.

    Rows come in the order asked for and have length 1, so `a @ b.T` gives cosine similarities.
    The weights are loaded only when something is not in the cache.
    """

    def __init__(self, workspace: Workspace, name_or_folder: str) -> None:
        self._workspace = workspace
        self._source = Pretrained.find(name_or_folder)
        self.name, self.revision = self._source.name, self._source.revision
        self._cache = VectorCache(
            workspace.folder / "cache" / "embeddings" / f"{self.revision}.sqlite"
        )
        self._config = self._settings("config.json")

    @property
    def joins_images_and_texts(self) -> bool:
        return {"text_config", "vision_config"} <= self._config.keys()

    def images(
        self, images: Sequence[ImageRef | bytes], progress: Progress = no_progress
    ) -> Vectors:
        """Stored images, or the bytes of image files. Raises UnreadableImageError."""
        keys = [content_hash(each) if isinstance(each, bytes) else each.sha256 for each in images]
        wanted = dict(zip(keys, images, strict=True))
        found = self._encoded(wanted, self._encode_images, _IMAGES_A_BATCH, "images", progress)
        return _stacked([found[key] for key in keys])

    def texts(self, texts: Sequence[str], progress: Progress = no_progress) -> Vectors:
        """A text is cut off at the most tokens that the model reads."""
        keys = [f"text {content_hash(text.encode())}" for text in texts]
        # Texts of like length go together, so that little of a batch is padding.
        wanted = dict(sorted(zip(keys, texts, strict=True), key=lambda pair: len(pair[1])))
        found = self._encoded(wanted, self._encode_texts, _TEXTS_A_BATCH, "texts", progress)
        return _stacked([found[key] for key in keys])

    def _encoded(
        self,
        wanted: Mapping[str, T],
        encode: Callable[[list[T]], Any],
        batch_size: int,
        noun: str,
        progress: Progress,
    ) -> dict[str, Vectors]:
        found = self._cache.get(list(wanted))
        missing = [key for key in wanted if key not in found]
        for start in range(0, len(missing), batch_size):
            import torch

            keys = missing[start : start + batch_size]
            with torch.inference_mode():
                features = encode([wanted[key] for key in keys]).flatten(1)
                vectors = torch.nn.functional.normalize(features, dim=1).cpu().numpy()
            made = dict(zip(keys, vectors, strict=True))
            self._cache.add(made)
            found |= made
            progress(f"Encoding {noun} with {self.name}", start + len(keys), len(missing))
        return found

    def _encode_images(self, images: list[ImageRef | bytes]) -> Any:
        read = self._workspace.images.read
        pixels = [load_pixels(each if isinstance(each, bytes) else read(each)) for each in images]
        inputs = self._image_processor(images=pixels, return_tensors="pt").to(self._model.device)
        if self.joins_images_and_texts:
            return self._model.get_image_features(**inputs).pooler_output
        output = self._model(**inputs)
        # A plain ViT's pooler is an extra layer that most checkpoints leave untrained.
        if self._config.get("model_type") in ("vit", "deit"):
            return output.last_hidden_state[:, 0]
        pooled = output.get("pooler_output")
        return output.last_hidden_state.mean(dim=1) if pooled is None else pooled

    def _encode_texts(self, texts: list[str]) -> Any:
        tokenize = self._tokenizer
        options = {"truncation": True, "max_length": self._token_limit, "return_tensors": "pt"}
        if self._config.get("model_type", "").startswith("siglip"):
            # As it was trained: lower case, padded to full length, with the padding attended to.
            lowered = [text.lower() for text in texts]
            inputs = tokenize(lowered, padding="max_length", return_attention_mask=False, **options)
        else:
            inputs = tokenize(texts, padding=True, **options)
        inputs = inputs.to(self._model.device)
        if self.joins_images_and_texts:
            return self._model.get_text_features(**inputs).pooler_output
        tokens = self._model(**inputs).last_hidden_state
        if (
            self._pooling.get("pooling_mode_cls_token")
            or self._pooling.get("pooling_mode") == "cls"
        ):
            return tokens[:, 0]
        return (tokens * inputs["attention_mask"].unsqueeze(-1)).sum(dim=1)

    @cached_property
    def _model(self) -> Any:
        return self._source.load_model()

    @cached_property
    def _image_processor(self) -> Any:
        if not self.joins_images_and_texts and self._model.main_input_name != "pixel_values":
            raise InputError(
                f"{self.name} cannot encode images. Choose an image encoder, such as "
                "google/siglip2-base-patch16-224 or facebook/dinov2-small."
            )
        return self._source.load("AutoImageProcessor")

    @cached_property
    def _tokenizer(self) -> Any:
        if not self.joins_images_and_texts and self._model.main_input_name != "input_ids":
            raise InputError(
                f"{self.name} cannot encode text. Choose a text encoder, such as "
                "sentence-transformers/all-MiniLM-L6-v2."
            )
        return self._source.load("AutoTokenizer")

    @cached_property
    def _token_limit(self) -> int:
        config = self._model.config.get_text_config()
        limit = getattr(config, "max_position_embeddings", _USUAL_TOKEN_LIMIT)
        if not self.joins_images_and_texts:
            limit = self._settings("sentence_bert_config.json").get("max_seq_length", limit)
        return int(min(limit, self._tokenizer.model_max_length))

    @cached_property
    def _pooling(self) -> dict[str, Any]:
        return self._settings("1_Pooling/config.json")

    def _settings(self, file: str) -> dict[str, Any]:
        try:
            return dict(json.loads(self._source.read(file) or "{}"))
        except (TypeError, ValueError) as error:
            raise InputError(f"{file} of {self.name} is damaged. Download it again.") from error


def _stacked(vectors: Sequence[Vectors]) -> Vectors:
    return np.stack(vectors) if vectors else np.empty((0, 0), np.float32)
