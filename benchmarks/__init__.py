"""Side-by-side timings. Run `make bench`; `docs/speed.md` holds the results."""
