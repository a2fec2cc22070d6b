"""Orders the tests, and shares them out among the workers of `make test`."""

import pytest

# Each runs a whole experiment once, and tests edit it in place.
SHARED_RUNS = ("project", "unbroken", "study")


@pytest.hookimpl(tryfirst=True)  # before xdist reads the marks
def pytest_collection_modifyitems(items):
    for item in items:
        for fixture in SHARED_RUNS:
            if fixture in item.fixturenames:
                item.add_marker(pytest.mark.xdist_group(fixture))
    # The slow ones first, so that the workers end together.
    items.sort(key=lambda item: item.path.parent.name != "pipeline")
