title: Advanced Risk Minimization
author: The Advanced Risk Minimization authors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [_build, ".*", "**.ipynb_checkpoints"]

riskmin:
  # Every other notebook is a section, and gets slides and a place on the Practice page.
  not_sections: [chapters/your-data, chapters/cheat-sheet, chapters/practice-exam]

execute:
  execute_notebooks: cache
  timeout: 300

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath, substitution]

html:
  extra_footer: Text and figures under CC BY 4.0, code under the MIT License.

sphinx:
  recursive_update: true
  extra_extensions:
    - sphinx_proof
    - sphinx_exercise
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx.ext.viewcode
    - riskmin_course.site
  config:
    myst_heading_anchors: 3
    math_numfig: false
    exercise_style: solution_follow_exercise
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    # Widget pages would load scripts from other hosts; the site has no widgets.
    nb_ipywidgets_js: {}
    autodoc_typehints: none
    default_role: literal
    napoleon_use_rtype: false
    # Types in docstrings, such as array_like, have no page to link to.
    nitpick_ignore_regex: [["py:class", ".*"]]
    html_theme_options:
      # With the default, the phone menu does not open and search appears twice.
      navbar_persistent: []
