"""A class's download from an LMS, brought into an assignment."""
