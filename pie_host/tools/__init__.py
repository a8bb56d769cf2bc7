"""What a model, a script or a client can ask Pie to do."""
