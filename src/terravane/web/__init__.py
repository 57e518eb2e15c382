"""What the app and the report share: the map and the panel, and the data that they take."""
