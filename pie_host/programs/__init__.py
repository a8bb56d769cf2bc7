"""Scripts and their data: the sandbox, recordings, rows files, exports and timetables."""
