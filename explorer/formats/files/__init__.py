"""Files as users bring them: bytes, folders, zips, and the stages that their names give."""
