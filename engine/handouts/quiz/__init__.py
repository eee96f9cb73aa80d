"""Homework that marks itself: question banks for Moodle and Canvas."""
