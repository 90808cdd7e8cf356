title: "Baking & Losses: when a<b"
author: A lecturer
only_build_toc_files: false  # Her mistake. It must not publish her drafts.
exclude_patterns: [_build, ".*", "**.ipynb_checkpoints"]

execute:
  execute_notebooks: cache

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath, substitution]

sphinx:
  recursive_update: true
  extra_extensions: [sphinx_proof, sphinx_exercise, riskmin_course.site]
  config:
    myst_heading_anchors: 3
    exercise_style: solution_follow_exercise
