"""One module a dimension, each with two scenes and the groups of people that act them."""
