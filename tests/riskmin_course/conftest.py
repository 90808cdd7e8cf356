import shutil
from pathlib import Path

import pytest

collect_ignore = ["second-course"]


@pytest.fixture
def second_course(tmp_path):
    """A lecturer's own course, which is not the book. See `courses.py`."""
    return Path(
        shutil.copytree(Path(__file__).with_name("second-course"), tmp_path / "hers")
    )
