"""The models of the wire and of messages. `scripts/generate` derives the JS types from them."""
