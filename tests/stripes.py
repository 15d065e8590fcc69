"""Pictures whose values are six coloured stripes, and judges that read them from the pixels.

A stripe is red for its dimension's first orientation, blue for the second, both, or neither.
"""

import hashlib
import io

from PIL import Image

from tests.model_server import ENDS, review

_WIDTH = 16


def painted(shown, prompt):
    """`shown` are orientations. A corner from the prompt makes each picture a file of its own."""
    image = Image.new("RGB", (_WIDTH * len(ENDS), 64))
    for place, (first, second) in enumerate(ENDS.values()):
        colour = (220 if first in shown else 30, 90, 220 if second in shown else 30)
        image.paste(colour, (place * _WIDTH, 0, (place + 1) * _WIDTH, 64))
    image.putpixel((0, 0), tuple(hashlib.sha256(prompt.encode()).digest()[:3]))
    return image


def seen_in(file):
    image, seen = Image.open(io.BytesIO(file)).convert("RGB"), set()
    for place, ends in enumerate(ENDS.values()):
        red, _, blue = image.getpixel((place * _WIDTH + _WIDTH // 2, 32))
        seen |= {end for end, level in zip(ends, (red, blue), strict=True) if level > 128}
    return seen


def judge(request, *, contrary=False):
    """Without a picture, it proposes every orientation. A contrary verifier is always wrong."""
    everything = {end for ends in ENDS.values() for end in ends}
    seen = seen_in(request.image) if request.image else everything
    if request.candidates is None:
        evidence = "visual_basis" if request.image else "potential_evidence"
        card = {evidence: "A stripe has its colour.", "interpretation": "So it is shown."}
        cards = {end: [{"id": end, **card}] if end in seen else [] for end in everything}
        by_dimension = {name: {end: cards[end] for end in ends} for name, ends in ENDS.items()}
        return request.answer | {"dimensions": by_dimension}
    assessments = []
    for name, ends in ENDS.items():
        for end in ends:
            holds = (end in seen) != contrary
            reviews = [review(each["id"], holds) for each in request.candidates[name][end]]
            decision = "supported" if holds and reviews else "not_supported"
            assessments.append(
                {"dimension": name, "endpoint": end, "candidate_reviews": reviews}
                | ({"additional_evidence": []} if request.stage == "image_verification" else {})
                | {"decision": decision, "explanation": "By its colour."}
            )
    return {"scene": "Six stripes.", "assessments": assessments}
