# The course on conda-forge, for Binder and for `conda env create -f environment.yml`.
name: nncourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14  # Binder needs one version, and knows none later
  - babel>=2.18.0
  - charset-normalizer>=3.5.2
  - ipykernel>=7.4.0
  - ipython>=9.17.1
  - ipywidgets>=8.1.9
  - joblib>=1.6.0
  - jupyterlab>=4.6.4
  - lazy-loader>=0.6
  - matplotlib-base>=3.11.2
  - mistune>=3.3.4
  - nbformat>=5.11.1
  - numpy>=2.5.5
  - pandas>=3.0.6
  - pillow>=12.3.0
  - pygments>=2.21.0
  - python-docx>=1.2.0
  - scikit-learn>=1.9.0
  - scipy>=1.18.1
  - threadpoolctl>=3.7.0
  - tqdm>=4.70.1
  - pip
  - pip:
      - -e .  # also brings what conda-forge lacks, such as pykdtree and python-calamine
