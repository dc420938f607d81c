"""Networks, what they are shown, and how they are taught."""
