title: A small course
parse:
  myst_enable_extensions: [colon_fence, dollarmath]
riskmin:
  book_problems: false
sphinx:
  recursive_update: true
  extra_extensions: [sphinx_proof, sphinx_exercise, riskmin_course.site]
  config:
    exercise_style: solution_follow_exercise
