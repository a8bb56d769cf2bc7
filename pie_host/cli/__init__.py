"""The `pie` command and the native host entry point."""
