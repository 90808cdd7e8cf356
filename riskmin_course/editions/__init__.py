"""Editions of a course: copies to edit or hand out, plain notebooks, and the handout."""
