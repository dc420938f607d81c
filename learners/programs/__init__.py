"""Networks for rule files: learned from them, or compiled from them."""
