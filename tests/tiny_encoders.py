"""Real model folders with a few thousand random weights, so that no test needs a download."""

import string

import pytest

SMALL = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
WIDE = {**SMALL, "intermediate_size": 32}
SIDE = 32


def tiny_encoder(folder, kind, seed=0):
    """Writes a `clip`, `siglip`, `dinov2` or `sentence` model into `folder`. Returns its path."""
    torch = pytest.importorskip("torch")
    t = pytest.importorskip("transformers")
    torch.manual_seed(seed)
    letters = [*string.ascii_letters, *(f"##{letter}" for letter in string.ascii_letters)]
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
    tokenizer = t.BertTokenizer(
        vocab={word: number for number, word in enumerate(words)},
        do_lower_case=False,
        model_input_names=["input_ids", "attention_mask"],
    )
    text = {**WIDE, "vocab_size": len(words), "max_position_embeddings": 64}
    text |= {"pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3}
    vision = {"image_size": SIDE, "patch_size": 8}
    if kind == "sentence":
        model = t.BertModel(t.BertConfig(**text))
    elif kind == "dinov2":
        model = t.Dinov2Model(t.Dinov2Config(**SMALL, **vision))
    else:
        config = {"clip": t.CLIPConfig, "siglip": t.SiglipConfig}[kind]
        model = t.AutoModel.from_config(config(text_config=text, vision_config=WIDE | vision))
    model.save_pretrained(folder)
    if kind != "dinov2":
        tokenizer.save_pretrained(folder)
    if kind != "sentence":
        t.SiglipImageProcessorPil(size={"height": SIDE, "width": SIDE}).save_pretrained(folder)
    return str(folder)
