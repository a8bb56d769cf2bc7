"""Pie beside other browser agents, with no model: `python -m benchmarks.peers`."""
