# For the corruptions beyond the paper's four. Apart, since imaug's OpenCV clashes with seqcal's.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - libgl
  - libglib
  - pip
  - pip:
      - imagecorruptions-imaug
      - imaug
      - pyarrow>=17
      - pydantic>=2.8
      - safetensors>=0.4.5
variables:
  # Where the Snakefile links seqcal. Snakemake clears the PYTHONPATH that a job would inherit.
  PYTHONPATH: .snakemake/library
