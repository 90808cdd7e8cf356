format: jb-book
root: chapters/start
chapters:
  - file: chapters/1.1-means
  - file: chapters/week-two
  - file: chapters/1.3-homework
  - file: drill
