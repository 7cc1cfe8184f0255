"""After reading: give each step its verdict, which is firm only if all that it leans on is certain."""
