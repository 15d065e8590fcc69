"""The image grid on a page. The URL holds the view; controls only read and rewrite it."""
