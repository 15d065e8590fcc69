"""What a reply used, and what that costs."""

from typing import Annotated

from msgspec import Meta, Struct

Amount = Annotated[float, Meta(ge=0, le=1e9)]

_CACHE_WRITE_SURCHARGE = 1.25


class Usage(Struct, frozen=True, kw_only=True):
    """Tokens, as a provider reports them."""

    input: int = 0
    cached: int = 0
    """Part of `input`, as are `cache_write` and `image_input`."""
    cache_write: int = 0
    image_input: int = 0
    output: int = 0
    """With reasoning."""
    image_output: int = 0
    """Part of `output`."""
    billed: float | None = None
    """Dollars, where the provider names its own figure."""
    at_half_price: bool = False
    """It was served on the flex tier."""


class Prices(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Dollars for a million tokens, except `image`, which is for one image."""

    input: Amount | None = None
    output: Amount | None = None
    """Of an image model: for the tokens of its image."""
    cached_input: Amount | None = None
    cache_write: Amount | None = None
    image_input: Amount | None = None
    text_output: Amount | None = None
    """Of an image model: for its words and its thinking."""
    image: Amount | None = None

    @property
    def by_the_token(self) -> bool:
        return self.input is not None and self.output is not None

    def fit(self, *, draws: bool) -> bool:
        """Whether they are complete, and hold nothing that this kind of model is not billed for."""
        if not draws:
            return self.by_the_token and {self.image, self.image_input, self.text_output} == {None}
        return self.by_the_token or (self.image is not None and self == Prices(image=self.image))

    def of(self, usage: Usage, images: int = 0) -> float:
        """The cost in dollars. A price that is not given is that of ordinary input or output."""
        input_price, output_price = self.input or 0, self.output or 0
        plain_input = max(usage.input - usage.cached - usage.cache_write - usage.image_input, 0)
        millionths = (
            plain_input * input_price
            + usage.cached * _given(self.cached_input, input_price)
            + usage.cache_write * _given(self.cache_write, _CACHE_WRITE_SURCHARGE * input_price)
            + usage.image_input * _given(self.image_input, input_price)
            + (usage.output - usage.image_output) * _given(self.text_output, output_price)
        )
        drawing = max(usage.image_output * output_price / 1e6, images * (self.image or 0))
        return (millionths / 1e6 + drawing) * (0.5 if usage.at_half_price else 1)


def _given(price: float | None, otherwise: float) -> float:
    return otherwise if price is None else price
