"""What Pie keeps on disk."""
