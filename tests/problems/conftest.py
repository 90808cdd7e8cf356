# The sections' files are read by test_families.py. Their names are no module names.
collect_ignore_glob = ["*-*.py"]
