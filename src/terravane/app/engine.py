"""The one function that the single file's page calls."""

from terravane.app.workspace import Workspace

call = Workspace().call
