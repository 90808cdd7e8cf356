"""Work that a lecturer sets: sheets, exams, Moodle questions and homework."""
