"""The ValueGround page."""
