"""MCP, both ways: using servers, and being one. The SDK is slow to import, so nothing here loads at start."""
