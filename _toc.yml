format: jb-book
root: chapters/index.ipynb
parts:
  - caption: Before you start
    chapters:
      - file: chapters/running.md
      - file: chapters/notation.md
      - file: chapters/tools.md
  - caption: Foundations
    chapters:
      - file: chapters/11.01-risk-minimizers.ipynb
      - file: chapters/11.02-pseudo-residuals.ipynb
  - caption: Regression losses
    chapters:
      - file: chapters/11.03-l2-loss.ipynb
      - file: chapters/11.04-l1-loss.ipynb
      - file: chapters/11.05-advanced-regression-losses.ipynb
  - caption: Classification losses
    chapters:
      - file: chapters/11.06-zero-one-loss.ipynb
      - file: chapters/11.07-bernoulli-loss.ipynb
      - file: chapters/11.08-logistic-regression.ipynb
      - file: chapters/11.09-brier-score.ipynb
      - file: chapters/11.10-advanced-classification-losses.ipynb
      - file: chapters/11.11-optimal-constant-log-loss.ipynb
  - caption: Likelihood and properties
    chapters:
      - file: chapters/11.12-maximum-likelihood-1.ipynb
      - file: chapters/11.13-maximum-likelihood-2.ipynb
      - file: chapters/11.14-properties-of-losses.ipynb
  - caption: Bias and variance
    chapters:
      - file: chapters/11.15-bias-variance.ipynb
      - file: chapters/11.16-bias-variance-in-depth.ipynb
  - caption: Further topics
    chapters:
      - file: chapters/further-a-elicitation.ipynb
      - file: chapters/further-b-deviances.ipynb
      - file: chapters/further-c-intervals.ipynb
      - file: chapters/further-d-cross-entropy.ipynb
  - caption: Your own data
    chapters:
      - file: chapters/your-data.ipynb
      - file: chapters/reading-tables.md
  - caption: Study and teach
    chapters:
      - file: chapters/lab.md
      - file: chapters/practice.md
      - file: chapters/cheat-sheet.ipynb
      - file: chapters/practice-exam.ipynb
      - file: chapters/teaching.md
  - caption: Reference
    chapters:
      - file: chapters/glossary.md
      - file: chapters/reading.md
      - file: chapters/lmu-numbering.md
      - file: chapters/api.md
