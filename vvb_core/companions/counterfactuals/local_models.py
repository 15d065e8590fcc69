"""The two local models that are not encoders: a person detector and a toxicity classifier."""

import math
from collections.abc import Sequence

from PIL import Image

from vvb_core.companions.pretrained import Pretrained
from vvb_core.errors import InputError, some_of

_SURE_OF_A_PERSON = 0.5
_COVER = (128, 128, 128)
_TOXIC_LABELS = ("toxic", "toxicity")
_TEXTS_A_BATCH = 32
_MOST_TOKENS = 512


def versioned(name: str, revision: str) -> str:
    return f"{name}@{revision[:8]}"


class PersonDetector:
    def __init__(self, name_or_folder: str) -> None:
        source = Pretrained.find(name_or_folder)
        self.name = versioned(source.name, source.revision)
        self._model = source.load_model("AutoModelForObjectDetection")
        self._processor = source.load("AutoImageProcessor")
        self._label = _label_number(self._model.config.id2label, ("person",))
        if self._label is None:
            raise InputError(f"{source.name} has no label `person`. Choose a detector that has.")

    def cut_out(self, pixels: Image.Image) -> Image.Image | None:
        """With a grey box over the largest person. None if it finds no one."""
        import torch

        inputs = self._processor(images=pixels, return_tensors="pt").to(self._model.device)
        with torch.inference_mode():
            [found] = self._processor.post_process_object_detection(
                self._model(**inputs), _SURE_OF_A_PERSON, [(pixels.height, pixels.width)]
            )
        boxes = found["boxes"][found["labels"] == self._label].tolist()
        if not boxes:
            return None
        left, top, right, bottom = max(boxes, key=lambda it: (it[2] - it[0]) * (it[3] - it[1]))
        covered = pixels.copy()
        box = math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)
        covered.paste(_COVER, box)
        return covered


class ToxicityClassifier:
    def __init__(self, name_or_folder: str, label: str | None = None) -> None:
        source = Pretrained.find(name_or_folder)
        labels = source.load("AutoConfig").id2label
        self._label = _label_number(labels, (label,) if label else _TOXIC_LABELS)
        if self._label is None:
            raise InputError(
                f"{source.name} has no label {label or ' or '.join(_TOXIC_LABELS)}. "
                f"Name one of these with --label: {some_of(labels.values(), 12)}."
            )
        self.name = f"{versioned(source.name, source.revision)}, {labels[self._label]}"
        self._model = source.load_model("AutoModelForSequenceClassification")
        self._tokenizer = source.load("AutoTokenizer")

    def scores(self, texts: Sequence[str]) -> list[float]:
        """The label's probability. A text is cut off at the most tokens that the model reads."""
        import torch

        config = self._model.config
        is_each_apart = (
            config.problem_type == "multi_label_classification" or config.num_labels == 1
        )
        positions = getattr(config, "max_position_embeddings", _MOST_TOKENS)
        limit = min(positions, self._tokenizer.model_max_length, _MOST_TOKENS)
        # Texts of like length go together, so that little of a batch is padding.
        distinct, found = sorted(dict.fromkeys(texts), key=len), dict[str, float]()
        for start in range(0, len(distinct), _TEXTS_A_BATCH):
            batch = distinct[start : start + _TEXTS_A_BATCH]
            inputs = self._tokenizer(
                batch, padding=True, truncation=True, max_length=limit, return_tensors="pt"
            )
            with torch.inference_mode():
                logits = self._model(**inputs.to(self._model.device)).logits
            chances = logits.sigmoid() if is_each_apart else logits.softmax(dim=1)
            found.update(zip(batch, chances[:, self._label].tolist(), strict=True))
        return [found[text] for text in texts]


def _label_number(labels: dict[int, str], wanted: Sequence[str]) -> int | None:
    names = {name.casefold() for name in wanted}
    return next((int(number) for number, name in labels.items() if name.casefold() in names), None)
