"""Lessons: prose around cases, with questions and challenges that the analysis answers and marks."""
