"""The loop, the prompt and the gate."""
