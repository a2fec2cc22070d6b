# For `snakemake --sdm conda`. The Snakefile lends it seqcal itself.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  # From pip, since conda-forge's torch is older than seqcal needs.
  - pip:
      - font-roboto
      - font-source-sans-pro
      - font-source-serif-pro
      - jinja2>=3.1
      - lmdb>=1.5
      - matplotlib>=3.9
      - numpy>=2.0
      - opencc>=1.1.9
      - opencv-python-headless>=4.11
      - pillow>=10.4
      - pyarrow>=17
      - pydantic>=2.8
      - rapidfuzz>=3.9
      - requests>=2.32
      - safetensors>=0.4.5
      - scipy>=1.14
      - soundfile>=0.13
      - torch>=2.11
      - torchaudio>=2.11
      - wordfreq>=3.1
variables:
  # Where the Snakefile links seqcal. Snakemake clears the PYTHONPATH that a job would inherit.
  PYTHONPATH: .snakemake/library
