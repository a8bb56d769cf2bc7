"""Running scripts through the gate: once, over rows, or as a recording."""
