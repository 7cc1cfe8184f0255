"""Give each step of a document its verdict, from what is certain and then from what may be guessed."""
