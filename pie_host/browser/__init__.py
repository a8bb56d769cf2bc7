"""Finding, starting and talking to the browser."""
