"""What the pages that call models share."""
