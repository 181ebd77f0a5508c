from tests.java.conftest import jar_of  # noqa: F401
