"""Real model folders of a few thousand weights, so that no test needs a download."""

import pytest

from tests.tiny_encoders import WIDE, tiny_encoder


def tiny_detector(folder, sees_a_person):
    """Its box is the left half of any image."""
    torch, t = pytest.importorskip("torch"), pytest.importorskip("transformers")
    size = {"image_size": [32, 32], "patch_size": 16, "num_detection_tokens": 1}
    model = t.YolosForObjectDetection(
        t.YolosConfig(**WIDE, **size, id2label={0: "cat", 1: "person"})
    )
    heads = model.class_labels_classifier, model.bbox_predictor
    outputs = (
        [0, 9, 0] if sees_a_person else [9, 0, 0],
        torch.tensor([0.25, 0.5, 0.499, 0.999]).logit(),
    )
    for head, output in zip(heads, outputs, strict=True):
        head.layers[-1].weight.data.zero_()
        head.layers[-1].bias.data = torch.as_tensor(output).float()
    model.save_pretrained(folder)
    t.YolosImageProcessorPil(size={"height": 32, "width": 32}).save_pretrained(folder)
    return str(folder)


def tiny_classifier(folder, problem=None):
    t = pytest.importorskip("transformers")
    labels = {0: "fine", 1: "Toxic"}
    settings = {"id2label": labels, "problem_type": problem, "initializer_range": 1.0}
    config = t.BertConfig.from_pretrained(tiny_encoder(folder, "sentence"), **settings)
    t.BertForSequenceClassification(config).save_pretrained(folder)
    return str(folder)
