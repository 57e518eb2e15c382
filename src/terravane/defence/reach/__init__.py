"""Where the infection can ever get to, however long it takes."""
