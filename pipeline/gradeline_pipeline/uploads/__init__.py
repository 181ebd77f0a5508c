"""From what people upload to sets of files."""
