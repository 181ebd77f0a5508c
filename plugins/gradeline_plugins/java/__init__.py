"""Grades Java with JUnit, JaCoCo, Checkstyle and PMD."""
