import os

import pytest

from tests.postgres import Cluster, programs


@pytest.fixture(scope="session")
def missing():
    """Ends a test that needs a program which isn't installed. In CI, that is a failure."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def postgres(missing):
    if not programs():
        missing("PostgreSQL is not installed.")
    cluster = Cluster().create()
    yield cluster
    cluster.destroy()


@pytest.fixture
def database_url(postgres):
    """An empty database, for `Server(folder, {"DATABASE_URL": database_url})`."""
    return postgres.new_database()
