"""Turn a folder of notebooks into a course: a site, copies to edit, and work to set.

No notebook imports this package. Its public parts are the `riskmin` commands with their
flags, `riskmin_course.problems`, and the Sphinx extension's name, `riskmin_course.site`.

Imports run one way: `source` and `problems` ← `printing` ← `editions`, `assessment` ←
`site` ← `cli`.
"""
