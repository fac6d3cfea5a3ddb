"""The “Add Synthetic Terrain” dialog."""
