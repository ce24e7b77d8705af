"""The sections of the benchmark. Each is a function from a Bench to Markdown."""
