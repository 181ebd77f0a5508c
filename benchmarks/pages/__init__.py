"""The time and the queries that each page takes in a large course."""
