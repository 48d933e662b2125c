"""The lessons of the Learn tab, as lists of frames with their numbers and words."""
