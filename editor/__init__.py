"""The Qt application. Private: programs use the synoptic package."""
