format: jb-book
root: chapters/welcome
parts:
  - caption: Lectures
    chapters:
      - file: chapters/12.01-shrinking.ipynb
      - file: chapters/week-two
      # - file: chapters/draft  (SECRET0: the topic of the exam)
  - caption: At home
    chapters:
      - file: chapters/practice
